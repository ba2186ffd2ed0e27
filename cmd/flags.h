/* The one table of flags, behind parsing and --help. */
#pragma once

#include "lib/command.h"

enum verb { VERB_RUN, VERB_EXPLAIN, VERB_VERIFY, VERB_DOCTOR };
enum verbosity { VERBOSITY_NORMAL, VERBOSITY_QUIET, VERBOSITY_FULL };

struct options {
    string_list profiles;
    /* Flags that add to the profile wait here until the profiles are loaded. */
    LIST(struct shorthand {
        const struct flag *flag;
        const char *value;
    })
    shorthands;
    const char *backend, *directory, *result;
    const struct error *fault; /* the first in the flags, which the verb reports in its own way */
    descriptor_list kept;
    enum verbosity verbosity;
    bool strict, json, help, has_operand;
    char *const *arguments; /* the command, under run */
};

/* `argv` starts after the verb. */
void flags_parse(struct options *options, enum verb verb, char **argv);

bool flags_apply(const struct options *options, struct profile *profile, struct error *error);

void flags_print_help(enum verb verb);
