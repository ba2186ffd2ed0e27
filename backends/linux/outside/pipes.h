/*
 * The relay for inherited pipes. Through /proc/self/fd a pipe opens in either direction, and
 * Landlock does not govern it: under `curl | sh`, a command could write the shell's next lines.
 * So the command gets pipes of its own.
 */
#pragma once

#include <poll.h>

#include "backends/linux/plan.h"

enum { PIPE_EVENTS = 2 };

struct pipe_relay {
    bool inward;
    int caller, own; /* the caller's pipe, and sbx's end of the command's; -1 once closed */
    size_t held;     /* inward: lent to the command, yet still in the caller's pipe */
    size_t sent;     /* outward: how much of `held` has left `buffer` */
    char *buffer;
};

typedef LIST(struct pipe_relay) pipe_list;

/* `own` is the supervisor's end of the pipe that replaces descriptor `fd`. Sets errno. */
bool pipes_add(pipe_list *pipes, int fd, int own);

/* With SIGIO blocked, just before the command starts, which then finds the pipe as the caller left
 * it. */
void pipe_begin(struct pipe_relay *relay);

void pipe_watch(const struct pipe_relay *relay, struct pollfd events[static PIPE_EVENTS]);

/* Also call it on SIGIO, by which the kernel says that the command has read. */
void pipe_move(struct pipe_relay *relay, const struct pollfd events[static PIPE_EVENTS]);

/* The command has ended. Returns whether output is still waiting for its reader. */
bool pipe_finish(struct pipe_relay *relay);
