/* The command's process, from its creation to the exec. */
#pragma once

#include "backends/linux/inside/filter.h"
#include "backends/linux/inside/landlock.h"

/*
 * The child confines itself, reports to the supervisor that the sandbox is ready, and waits at the
 * gate. This returns once it has executed the command or given up; `stage->running` tells which.
 */
bool child_start(struct stage *stage, struct error *error);
