/* Names: looking them up on the host, off the loop, and the synthetic number that each is given. */
#pragma once

#include "backends/linux/egress/loop.h"

enum { MOST_ADDRESSES = 16 };

struct host;

/* Waits for a lookup. `done` may free it. */
struct waiter {
    void (*done)(struct relay *relay, struct waiter *waiter, struct host *host);
    struct waiter *next;
};

struct host {
    char name[HOST_NAME_SIZE]; /* first, so that a name is a key of the tree */
    enum { HOST_FOUND, HOST_ABSENT, HOST_UNKNOWN } state;
    struct address addresses[MOST_ADDRESSES];
    bool own[MOST_ADDRESSES];
    size_t count;
    size_t preferred; /* the one that last answered */
    int64_t found_ms; /* 0 before the first lookup */
    uint32_t number;  /* 0 if it has none */
    bool pending;
    bool favoured; /* named in the profile, so a flood of other names does not delay it */
    STAILQ_ENTRY(host) queue;
    struct waiter *waiters;
};

bool hosts_start(struct relay *relay);

/* Calls `done`, at once if the answer is fresh or too many are waiting. */
void hosts_look_up(struct relay *relay, const char *name, struct waiter *waiter);

/* Gives the name a number if it has none. */
uint32_t hosts_number(struct relay *relay, const char *name);

struct host *hosts_by_number(const struct relay *relay, uint32_t number);
