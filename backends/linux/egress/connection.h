/* One relayed connection: dial.c finds it a far end, and stream.c moves its bytes. */
#pragma once

#include "backends/linux/egress/hosts.h"

/* The bytes that flow out of one end. */
struct flow {
    int pipe[2]; /* held only while it has bytes that the other end cannot take yet */
    size_t queued;
    bool bulk;    /* its last read was large */
    bool blocked; /* without a pipe: its bytes wait in the socket */
    bool ended;
};

enum { NEAR, FAR }; /* the end that was accepted, and the one that was dialled */

struct connection {
    struct waiter waiter; /* first */
    struct watch ends[2];
    struct flow flows[2];
    bool published; /* through "listen": the far end is inside */
    bool counted;   /* in relay->sending */
    bool broken;    /* an end refused bytes, so the other must not see a clean close */
    bool unchecked; /* the near end's first bytes may be a TLS hello */
    size_t peeked;  /* of a hello or a proxy's reply, so far */

    char name[HOST_NAME_SIZE]; /* empty if the command gave an address */
    uint16_t port;
    uint32_t number;
    bool proxied;

    struct address candidates[MOST_ADDRESSES];
    size_t candidate_count, attempt;
    unsigned slow; /* bits of the candidates that were given up on, to be tried again */
    bool second_round;
    int64_t deadline_ms; /* 0 unless it is in relay->impatient */
    TAILQ_ENTRY(connection) queue;
};

/* These take over an accepted socket, unless the first refuses its destination. */
bool dial_out(struct relay *relay, int fd, const union socket_address *asked);
void dial_in(struct relay *relay, int fd, uint16_t port);

/* Moves slow dials on to their next address. Returns the time until the next is due, or -1. */
int dial_expire(struct relay *relay);

void stream_start(struct relay *relay, struct connection *connection);

/* Keeps an empty pipe for the next use, and closes another. */
void stream_return_pipe(struct relay *relay, const int ends[static 2], bool empty);

/* Peeks at what an end has sent so far. 0 if no more will come, -1 if it is yet to. */
ssize_t connection_peek(struct connection *connection, int end, void *bytes, size_t size);

/* After a peek: wait for more than that, or take this much and stop waiting. */
void connection_await_more(struct connection *connection, int end, size_t size);
void connection_consume(struct connection *connection, int end, size_t size);

void connection_close(struct relay *relay, struct connection *connection, bool reset);
