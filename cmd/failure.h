/* Errors as the user meets them: a message, a stable code and an exit status. */
#pragma once

#include "lib/error.h"

const char *failure_code(const struct error *error);

/* Prints the message on stderr and returns the exit status. */
int failure_exit(const struct error *error);
