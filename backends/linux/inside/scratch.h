/* Rung 2's private directory, under $TMPDIR/sbx-UID. */
#pragma once

#include "backends/linux/inside/stage.h"

/* Also sweeps away the directories of runs whose keeper was killed. */
bool scratch_create(struct stage *stage, struct error *error);

void scratch_remove(const struct stage *stage);
