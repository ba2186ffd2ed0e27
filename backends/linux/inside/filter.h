/* The seccomp filter: what is refused outright, and what goes to the broker. */
#pragma once

#include "backends/linux/inside/stage.h"

/* Fills stage->filter. Without `brokered`, the calls that only a broker could guard are refused. */
bool filter_build(struct stage *stage, bool brokered, struct error *error);

/* Sets stage->listener, unless there are no duties or a listener is not to be had. */
bool filter_install(struct stage *stage, struct error *error);
