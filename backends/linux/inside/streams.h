/* The descriptors that the command inherits, and its private pty. */
#pragma once

#include "backends/linux/inside/stage.h"

void streams_close_others(const struct stage *stage);

/* Rung 1, while the host's tree is still in sight. */
bool streams_detach(const struct stage *stage, struct error *error);

/* Replaces the caller's pipes with new ones, and sends the supervisor their other ends. */
bool streams_open_pipes(const struct stage *stage, struct error *error);

/* Makes a new pty the session's terminal, in place of the caller's in every descriptor. */
bool streams_open_terminal(struct stage *stage, struct error *error);

/* The keeper's copies would keep pipes from closing. */
void streams_let_go(const struct stage *stage);
