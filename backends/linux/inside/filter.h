/* Choosing and installing the seccomp filter. */
#pragma once

#include "backends/linux/inside/stage.h"

/* Sets stage->listener, unless a listener is not to be had. */
bool filter_install(struct stage *stage, struct error *error);
