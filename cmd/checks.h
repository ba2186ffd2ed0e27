/* The table that `verify` and `doctor` print: a row for each thing tried. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "lib/memory.h"

struct check {
    const char *feature;
    const char *status; /* one word */
    bool good;
    const char *detail;
};

typedef LIST(struct check) check_list;

void checks_print(const check_list *checks);
json_t *checks_json(const check_list *checks);
