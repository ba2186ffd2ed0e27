/* Direct execution, for a profile that acknowledges it. */
#pragma once

#include "lib/executor.h"

extern const struct backend unconfined_backend;
