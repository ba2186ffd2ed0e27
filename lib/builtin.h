/* The files of profiles/, embedded at build time. */
#pragma once

#include <stddef.h>

struct builtin {
    const char *name;
    const char *json;
};

extern const struct builtin builtins[];
extern const size_t builtin_count;
