/* For the generator itself, and for a cross build, which cannot run it. */
#include "backends/linux/filter/program.h"

const struct precompiled precompiled_filters[] = {0};
const struct sock_filter precompiled_code[] = {0};
