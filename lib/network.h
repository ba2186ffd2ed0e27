/* The network part of a policy, and its decision function. */
#pragma once

#include "lib/address.h"
#include "lib/rules.h"

enum { HOST_NAME_SIZE = 254 };

typedef LIST(uint16_t) port_list; /* sorted, without repeats */

struct target {
    const char *name; /* canonical; for a wildcard, what follows "*", such as ".a.test" */
    uint16_t port;
};

struct endpoint {
    struct prefix prefix;
    uint16_t port;
};

struct proxy {
    const char *host; /* a name or an address; NULL if there is no proxy */
    uint16_t port;
    const char *credentials; /* "user:password", or NULL */
    const char *route;       /* the URL without them */
};

struct network {
    enum access access; /* for all that is not listed */
    port_list ports, loopback, listen;
    LIST(struct target) targets; /* sorted by name */
    LIST(struct endpoint) addresses;
    bool private_ranges;
    struct proxy proxy;
};

/* What is being dialled. */
struct destination {
    const char *name; /* canonical; NULL if the command gave an address */
    struct address address;
    bool own; /* the address is one of the host's */
    uint16_t port;
};

enum ruling {
    RULING_ALLOW,
    RULING_UNLISTED,
    RULING_PRIVATE,  /* listed, but in a private range */
    RULING_LOOPBACK, /* the host itself */
    RULING_METADATA,
    RULING_RESERVED,
};

enum ruling network_decide(const struct network *network, const struct destination *destination);

/* Whether a target covers the name at this port, or with port 0 at any. */
bool network_targets(const struct network *network, const char *name, uint16_t port);

/* The same, but not by a wildcard. */
bool network_names(const struct network *network, const char *name, uint16_t port);

/* Whether anything is listed, so that the network is neither all open nor all closed. */
bool network_is_filtered(const struct network *network);

void ports_sort(port_list *ports);
bool ports_include(const port_list *ports, uint16_t port);

/* Lower case, without a trailing dot. False unless it is letters, digits, '-' and '_' in labels. */
bool host_name_canonical(const char *text, size_t length, char name[static HOST_NAME_SIZE]);
