/* Reading back the connections that the nftables rules have refused. */
#pragma once

#include "backends/linux/egress/hosts.h"

/* Adds them to the denials of a relay that has stopped. */
void refusals_collect(int netlink, struct relay *relay);
