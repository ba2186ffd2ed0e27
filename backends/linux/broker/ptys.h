/* Rung 2 shares /dev/pts with the host, so the command gets only the ptys that it made itself. */
#pragma once

#include "backends/linux/broker/lookup.h"

bool ptys_include(const struct broker *broker, const struct object *device);
