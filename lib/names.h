/* Closed sets of names: looking one up, and saying what was probably meant. */
#pragma once

#include <stdbool.h>

#include "lib/error.h"

struct names {
    const char *what; /* "access", "level": for messages */
    const char *const *items;
    size_t count; /* a NULL item cannot be typed */
};

/* Ignores letter case, '-' and '_'. Returns the index, or -1. */
int names_find(const struct names *names, const char *text);

/* As names_find, but a miss is an error that starts with `place`. */
bool names_parse(const struct names *names, const char *text, const char *place, int *index,
                 struct error *error);

/* `did you mean "x"?` for a near miss, otherwise the whole choice. */
const char *names_hint(const struct names *names, const char *text);

/* "a, b, c and 4 more" */
const char *names_join(const string_list *items, size_t most);

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
