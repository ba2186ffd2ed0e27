/*
 * The guard: the one thread that keeps its capabilities. It builds the view, masks and pins the
 * carve-outs, and covers each again when the host replaces it. It reads nothing from the command.
 */
#pragma once

#include "backends/linux/inside/stage.h"

struct guard;

struct guard *guard_start(const struct stage *stage, struct error *error);

/* Waits until the view stands, and adds its mechanisms to `installed`. */
bool guard_await_view(struct guard *guard, unsigned *installed, struct error *error);
