/* A transient scope from systemd: how an ordinary login gets a cgroup of its own. */
#pragma once

/* Moves sbx into a new delegated scope. NULL, or why not. */
const char *scope_enter(void);

/* The cgroup that such a scope would lie beneath, given the caller's. NULL without a manager. */
const char *scope_manager(const char *own);
