/* A cgroup for the command alone, made by the supervisor. */
#pragma once

#include <sys/types.h>

#include "lib/outcome.h"

enum controller {
    CONTROLLER_MEMORY,
    CONTROLLER_PIDS,
    CONTROLLER_CPU,
    CONTROLLER_CPU_USAGE,
    CONTROLLER_COUNT
};

/* One directory: all of cgroup v2, or one hierarchy of v1. */
struct cgroup_directory {
    const char *path;
    int lock; /* held while the run lives, which tells it from what a killed run left */
};

struct cgroup {
    const struct limits *limits;
    bool unified;
    const char *of[CONTROLLER_COUNT]; /* the directory with each controller's files, or NULL */
    LIST(struct cgroup_directory) made;
    const char *vacated; /* the cgroup that sbx moved out of, to enable controllers in it */
    const char *failure; /* why there is none, with the remedy */
    bool attached;       /* the command is in it, and the limits were read back */
};

/* Before anything is spawned, since sbx may have to move. NULL if the limits need none. */
struct cgroup *cgroup_create(const struct limits *limits);

void cgroup_attach(struct cgroup *cgroup, pid_t command);

/* A descriptor for cgroup_cpu_used(), or -1. */
int cgroup_open_cpu_usage(const struct cgroup *cgroup);

/* In microseconds, or -1. */
int64_t cgroup_cpu_used(int fd);

/* Replaces what the cgroup knows better. Returns whether the memory limit killed a process. */
bool cgroup_measure(const struct cgroup *cgroup, struct usage *usage);

void cgroup_remove(struct cgroup *cgroup);
