/* The relay's thread, and its listeners. */
#pragma once

#include "backends/linux/egress/loop.h"

/* NULL on failure. */
struct relay *relay_start(struct egress *egress, struct error *error);

/* Returns once the command's last bytes are delivered, or nobody has taken any for two seconds. */
void relay_stop(struct relay *relay);
