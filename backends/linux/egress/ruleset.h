/* The nftables rules. They make a forbidden connect() fail at once; the relay decides again. */
#pragma once

#include "lib/denials.h"

/* NULL, or the piece that is missing. */
const char *ruleset_install(int netlink, const struct network *network);

/* The sets that note what was refused, for IPv4 and IPv6. A key is an address and a port. */
extern const char *const refusal_sets[2];
enum { PADDED_PORT = 4 };
