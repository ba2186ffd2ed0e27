/*
 * Two Landlock domains. The inner one is the command's: the floor, never wider than the rules. The
 * outer one is the keeper's: whole trees, so that the broker can serve what the floor lacks.
 */
#pragma once

#include "backends/linux/inside/stage.h"

/* Rung 1's outer domain: the view, whose mounts already say what is writable. */
bool landlock_build_around_view(struct stage *stage, struct error *error);

/* The inner domain, and on rung 2 the outer one. */
bool landlock_build(struct stage *stage, struct error *error);
bool landlock_enter_outer(struct stage *stage, struct error *error);
bool landlock_enter_inner(struct stage *stage, struct error *error);

/* The rights that the inner domain attaches to this very inode. */
unsigned landlock_granted(const struct stage *stage, const struct stat *status);
