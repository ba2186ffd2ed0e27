/* A transient scope from systemd: how an ordinary login gets a cgroup of its own. */
#pragma once

#include <stdint.h>

/* Moves sbx into a new delegated scope, with this limit unless it is 0. NULL, or why not. */
const char *scope_enter(uint64_t most_pids);

/* The cgroup that such a scope would lie beneath, given the caller's. NULL without a manager. */
const char *scope_manager(const char *own);
