/* "timeout" and "cpu_time". The keeper holds them, because the supervisor can be stopped. */
#pragma once

#include "backends/linux/inside/stage.h"

/* Acts on a limit that has run out. Returns the milliseconds until the next look, or -1. */
int deadline_check(struct stage *stage);

/* Once every descendant has been reaped. */
void deadline_measure(struct stage *stage);
