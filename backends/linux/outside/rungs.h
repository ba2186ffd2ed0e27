/* The two Linux backends, as the supervisor drives them. */
#pragma once

#include "lib/executor.h"

extern const struct backend rung1_backend, rung2_backend;
