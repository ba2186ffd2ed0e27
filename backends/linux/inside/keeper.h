/* The keeper: the command's parent, and on rung 1 the init of its PID namespace. */
#pragma once

#include "backends/linux/inside/stage.h"

bool keeper_adopt_orphans(struct stage *stage, struct error *error);

/*
 * Reports that the sandbox is ready, starts the command when told to, and then reaps and passes
 * signals on until it or the supervisor ends. `last` and `value` are the message to end with.
 */
bool keeper_run(struct stage *stage, enum message_kind *last, int *value, struct error *error);

void keeper_kill_all(const struct stage *stage);
