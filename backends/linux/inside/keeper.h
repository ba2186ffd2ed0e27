/* The keeper: the command's parent, and on rung 1 the init of its PID namespace. */
#pragma once

#include "backends/linux/inside/stage.h"

bool keeper_adopt_orphans(struct stage *stage, struct error *error);

/* Reaps and passes signals on, until the command or the supervisor ends. */
bool keeper_run(struct stage *stage, struct error *error);

/* One round of SIGKILL, and as many as it takes. */
void keeper_kill(const struct stage *stage);
void keeper_kill_all(const struct stage *stage);
