/* Who started sbx, and from where. */
#pragma once

#include "lib/error.h"

struct caller {
    const char *directory;
    const char *home;     /* absolute; NULL if there is none */
    const char *profiles; /* the directory of named profiles, or NULL */
    char *const *environment;
};

bool caller_inspect(struct caller *caller, struct error *error);

/* The value in a NAME=VALUE array, or NULL. */
const char *variable_find(char *const *environment, const char *name);
