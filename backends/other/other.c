/* The backends of a host that sbx cannot sandbox on. */
#include <stdlib.h>
#include <string.h>

#include "backends/unconfined/unconfined.h"

const struct backend *const backends[] = {&unconfined_backend, NULL};

static const char *called_as;

void backends_enter(int argc, char **argv)
{
    called_as = argc > 0 && strchr(argv[0], '/') ? realpath(argv[0], NULL) : NULL;
}

/* A bare name is looked up in PATH again. */
const char *backends_program(void)
{
    return called_as ? called_as : "sbx";
}
