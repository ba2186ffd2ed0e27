#include "cmd/failure.h"

#include <unistd.h>

#include "cmd/text.h"

enum exit_status {
    EXIT_GRANT = 121,
    EXIT_MISSING = 122,
    EXIT_INVALID = 123,
    EXIT_INTERNAL = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

static const struct {
    const char *code;
    enum exit_status status;
} failures[] = {
    [ERROR_USAGE] = {"invalid-usage", EXIT_INVALID},
    [ERROR_PROFILE] = {"invalid-profile", EXIT_INVALID},
    [ERROR_COMMAND_DENIED] = {"command-denied", EXIT_GRANT},
    [ERROR_GRANT_REQUIRED] = {"grant-required", EXIT_GRANT},
    [ERROR_GUARANTEE_MISSING] = {"guarantee-missing", EXIT_MISSING},
    [ERROR_LEVEL_MISSING] = {"level-missing", EXIT_MISSING},
    [ERROR_UNENFORCED] = {"unenforced", EXIT_MISSING},
    [ERROR_NO_BACKEND] = {"no-backend", EXIT_MISSING},
    [ERROR_INTERNAL] = {"internal", EXIT_INTERNAL},
    [ERROR_CANNOT_RUN] = {"cannot-run", EXIT_CANNOT_RUN},
    [ERROR_NOT_FOUND] = {"not-found", EXIT_NOT_FOUND},
};

const char *failure_code(const struct error *error)
{
    return failures[error->code].code;
}

int failure_exit(const struct error *error)
{
    fflush(stdout);
    fprintf(stderr, "%s %s\n", text_paint(stderr, COLOUR_RED, "sbx:"), text_escape(error->message));
    return (int)failures[error->code].status;
}

void out_of_memory(void)
{
    fputs("sbx: out of memory\n", stderr);
    _exit(EXIT_INTERNAL);
}
