/*
 * The guard: the one thread that keeps its capabilities. It builds the view, masks and pins the
 * carve-outs, and covers each again when the host replaces it. It reads nothing from the command.
 */
#pragma once

#include "backends/linux/inside/stage.h"

bool guard_start(struct stage *stage, struct error *error);

/* Waits until paths can be looked up in the view. */
bool guard_await_view(const struct stage *stage, struct error *error);

/* Waits until the host's tree is gone too. Without a guard, it returns at once. */
bool guard_await_sealed(struct stage *stage, struct error *error);
