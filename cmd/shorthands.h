/* Flags that add to the profile. */
#pragma once

#include "lib/profile.h"

typedef bool shorthand_function(struct profile *profile, struct entry value, struct error *error);

shorthand_function shorthand_workspace, shorthand_read, shorthand_write, shorthand_hide,
    shorthand_target, shorthand_port, shorthand_address, shorthand_loopback, shorthand_listen,
    shorthand_memory, shorthand_pids, shorthand_cpus, shorthand_timeout, shorthand_env,
    shorthand_require, shorthand_min_level;
