/* The relay's thread, and its listeners. */
#pragma once

#include "backends/linux/egress/loop.h"

/* NULL on failure. */
struct relay *relay_start(struct egress *egress, struct error *error);

/* How long the relay waits, once the command has ended, for a peer that takes none of its bytes. */
enum { LINGER_MS = 10 * 1000 };

/* Returns a descriptor that is readable once the command's last bytes are delivered. */
int relay_wind_down(struct relay *relay);

/* After relay_wind_down(): at once. */
void relay_stop(struct relay *relay);
