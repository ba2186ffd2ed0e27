/* The name server inside. A name that is not allowed never leaves the machine. */
#pragma once

#include "backends/linux/egress/loop.h"

void dns_on_datagram(struct relay *relay, struct watch *watch, uint32_t events);

/* Takes over a connection to port 53. */
void dns_serve_stream(struct relay *relay, int fd);
