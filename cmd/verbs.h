/* sbx's commands. Each returns the exit status. */
#pragma once

#include "cmd/flags.h"

int verb_run(const struct options *options);
int verb_explain(const struct options *options);
