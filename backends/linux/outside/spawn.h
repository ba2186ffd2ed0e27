/* Starting stage 2: sbx itself, re-executed with an empty environment. */
#pragma once

#include "backends/linux/plan.h"

struct keeper {
    pid_t pid;
    int channel;
};

/* On rung 1, in new user, mount and PID namespaces. Notes the caller's signal state in `plan`. */
bool spawn_keeper(struct plan *plan, struct keeper *keeper, struct error *error);
