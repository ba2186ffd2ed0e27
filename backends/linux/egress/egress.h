/*
 * Rung 1's filtered network. Inside the namespace every address is local; nftables rejects what is
 * forbidden and hands the rest to a listener that the supervisor holds. A thread of the supervisor
 * answers DNS with a synthetic address for each target, dials the real one, and moves the bytes.
 */
#pragma once

#include "lib/denials.h"
#include "lib/error.h"

/* The sockets that stage 2 makes in its network namespace. */
enum egress_socket {
    EGRESS_ROUTES,
    EGRESS_NFTABLES,
    EGRESS_TCP4,
    EGRESS_UDP4,
    EGRESS_TCP6, /* these two are missing on a kernel without IPv6 */
    EGRESS_UDP6,
    EGRESS_FACTORY, /* a channel on which the keeper makes more, for "listen" */
    EGRESS_SOCKETS,
};

struct egress {
    const struct network *network;
    int sockets[EGRESS_SOCKETS];
    bool installed;
    const char *failure; /* the piece that is missing, if not */
    struct relay *relay;
    struct denials denials;
};

/* Loads libnftnl, while stage 2 is still starting. */
struct egress *egress_create(const struct network *network);

/* Once the sockets are there. On failure nothing gets out, and `failure` says why. */
void egress_install(struct egress *egress);

/* Binds the "listen" ports and starts the relay. */
bool egress_start(struct egress *egress, struct error *error);

/* Returns a descriptor that is readable once the command's last bytes are out, or -1. */
int egress_wind_down(struct egress *egress);

/* Then stops the relay, and completes `denials`. */
void egress_finish(struct egress *egress);

/* /etc/hosts without the targets, which must go through DNS to be known by name. NULL if it has
 * none. */
const char *egress_hosts(const struct network *network);
