/* The backends of a host that sbx cannot sandbox on. */
#include "backends/unconfined/unconfined.h"

const struct backend *const backends[] = {&unconfined_backend, NULL};

void backends_enter(int argc, char **argv)
{
}
