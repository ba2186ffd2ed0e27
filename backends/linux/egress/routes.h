/* Routing, through libnl. */
#pragma once

#include "lib/address.h"

/* In the namespace of the netlink socket: every address of the family becomes local. Sets errno. */
bool routes_make_all_local(int netlink, bool ipv6);

/* Whether the address is the host's own or a broadcast. In doubt it is. For one thread at a time.
 */
bool routes_lead_here(const struct address *address);
