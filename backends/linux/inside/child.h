/* The command's process, from fork to exec. */
#pragma once

#include "backends/linux/inside/filter.h"
#include "backends/linux/inside/landlock.h"

/* Forks, and returns once the child is fully confined and waits for MESSAGE_START. */
bool child_start(struct stage *stage, struct error *error);
