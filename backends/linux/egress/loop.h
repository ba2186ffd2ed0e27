/* The relay's event loop, and the state that its parts share. One thread runs all of it. */
#pragma once

#include <pthread.h>
#include <sys/epoll.h>
#include <sys/queue.h>

#include "backends/linux/egress/egress.h"
#include "backends/linux/egress/sockets.h"

struct relay;

/* A descriptor in the loop. */
struct watch {
    int fd;
    uint32_t interest; /* level-triggered; 0 while it is out of the loop */
    void (*ready)(struct relay *relay, struct watch *watch, uint32_t events);
    void *owner;
};

enum { MOST_EVENTS = 128, MOST_PIPES = 32 };

struct relay {
    const struct network *network;
    struct denials *denials;
    int factory; /* EGRESS_FACTORY */
    bool ipv6;

    int epoll;
    struct epoll_event events[MOST_EVENTS]; /* this round's */
    int event_count;
    pthread_t thread;
    struct watch stop; /* written once to finish, and again to give up */
    unsigned stops;
    int finished;
    LIST(struct watch *) published;

    struct hosts *hosts;
    size_t sockets_held, most_sockets; /* accepted connections, and answers owed over TCP */
    size_t sending; /* connections on which the command's bytes may still be on their way */
    TAILQ_HEAD(, connection) impatient; /* dials with another address to try, oldest first */
    int spare_pipes[MOST_PIPES][2];
    size_t spare_count, pipe_count;
    int64_t progress_ms; /* while stopping: when the command's bytes last moved */
};

/* The descriptor is registered on first use. False only if the kernel is out of memory. */
bool loop_watch(struct relay *relay, struct watch *watch, uint32_t interest);

/* Closes the descriptor, with a reset or not, and drops this round's events for it. */
void loop_close(struct relay *relay, struct watch *watch, bool reset);

int64_t loop_now_ms(void);

/* Zeroed memory that the caller frees. */
void *loop_allocate(size_t size) __attribute__((returns_nonnull));
