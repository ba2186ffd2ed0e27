/* The supervisor while the command runs: signals in, stops and the status out. */
#pragma once

#include "backends/linux/plan.h"

/* `terminal` is the private pty's master, or -1. */
bool supervise(const struct plan *plan, int channel, int terminal, const char *program,
               struct outcome *outcome, struct error *error);
