/* `hide`: one walk of the file system for all globs. */
#pragma once

#include "lib/policy.h"

/* Adds a claim for each match, and none for what lies beneath a match. */
bool hide_declare(struct policy *policy, struct error *error);
