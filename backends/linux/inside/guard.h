/*
 * The guard: the one thread that keeps its capabilities. It builds the view, masks and pins the
 * carve-outs, and covers each again when the host replaces it. It reads nothing from the command.
 */
#pragma once

#include "backends/linux/inside/stage.h"

bool guard_start(struct stage *stage, struct error *error);

enum guard_step {
    GUARD_ROOTED = 1, /* stage->view_root is set */
    GUARD_ENTERED,    /* paths are looked up in the view, with every carve-out covered */
    GUARD_SEALED,     /* the host's tree is gone */
};

bool guard_await(struct stage *stage, enum guard_step wanted, struct error *error);
