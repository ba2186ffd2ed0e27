/* Where in cgroup v2 the command's cgroup can go. */
#pragma once

#include "backends/linux/cgroup/cgroup.h"

struct place {
    const char *parent; /* its children get the controllers */
    uint64_t most_pids; /* a limit that the caller is under and `parent` is not; 0 if none */
};

/* Sets cgroup->failure if there is none. */
bool place_find(struct cgroup *cgroup, const char *own, struct place *place);

/* Undoes a move that place_find() made. */
void place_leave(struct cgroup *cgroup);

/* The controller's name in the kernel. */
const char *controller_name(enum controller controller);

/* Whether the limits call for the controller. */
bool controller_is_needed(const struct limits *limits, enum controller controller);
