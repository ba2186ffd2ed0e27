#include "lib/error.h"

#include <errno.h>
#include <string.h>

void error_set(struct error *error, enum error_code code, const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    *error = (struct error){code, vformat(pattern, args)};
    va_end(args);
}

void error_set_errno(struct error *error, enum error_code code, const char *pattern, ...)
{
    const char *reason = strerror(errno);
    va_list args;

    va_start(args, pattern);
    *error = (struct error){code, format("%s: %s", vformat(pattern, args), reason)};
    va_end(args);
}
