#include "backends/linux/outside/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "backends/linux/kernel.h"

enum { CHUNK = 64 << 10 };

static void shut(struct pipe_relay *relay)
{
    close_descriptor(&relay->caller);
    close_descriptor(&relay->own);
    relay->caller = relay->own = -1;
    relay->held = 0;
}

bool pipes_add(pipe_list *pipes, int fd, int own)
{
    static char discarded[CHUNK];
    const bool inward = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY;
    /* Opened anew, to be non-blocking without the caller's being so. */
    const int caller = open(format("/proc/self/fd/%d", fd),
                            (inward ? O_RDONLY : O_WRONLY) | O_NONBLOCK | O_CLOEXEC);

    LIST_ADD(pipes, (struct pipe_relay){inward, caller, own, .buffer = inward ? discarded : NULL});
    return caller >= 0 && fcntl(own, F_SETFL, O_NONBLOCK) == 0;
}

void pipe_begin(struct pipe_relay *relay)
{
    struct pollfd events[PIPE_EVENTS];

    if (relay->inward && fcntl(relay->own, F_SETOWN, getpid()) == 0)
        fcntl(relay->own, F_SETFL, O_NONBLOCK | O_ASYNC);
    pipe_watch(relay, events);
    if (poll(events, PIPE_EVENTS, 0) > 0)
        pipe_move(relay, events);
}

void pipe_watch(const struct pipe_relay *relay, struct pollfd events[static PIPE_EVENTS])
{
    const int source = relay->inward ? relay->caller : relay->own;
    const int sink = relay->inward ? relay->own : relay->caller;

    events[0] = (struct pollfd){relay->held ? -1 : source, POLLIN, 0};
    events[1] = (struct pollfd){sink, relay->held && !relay->inward ? POLLOUT : 0, 0};
}

/* Takes from the caller's pipe just what the command has read, and leaves the rest to the caller.
 */
static void settle(struct pipe_relay *relay)
{
    int unread;

    if (!relay->held || ioctl(relay->own, FIONREAD, &unread) < 0 || (size_t)unread >= relay->held)
        return;
    (void)!read(relay->caller, relay->buffer, relay->held - (size_t)unread);
    relay->held = (size_t)unread;
}

static void move_inward(struct pipe_relay *relay, short source_events)
{
    settle(relay);
    if (relay->held || !source_events)
        return;
    const ssize_t size = tee(relay->caller, relay->own, CHUNK, SPLICE_F_NONBLOCK);
    /* With input waiting, EAGAIN means that the command filled its own pipe. */
    if (size > 0)
        relay->held = (size_t)size;
    else if (size == 0 || errno != EAGAIN ||
             poll(&(struct pollfd){relay->own, POLLOUT, 0}, 1, 0) == 0)
        shut(relay);
}

/* Whole lines, in writes small enough to be atomic, so that parallel runs do not tear them. */
static size_t next_write(const char *bytes, size_t size)
{
    const char *end = size > PIPE_BUF ? memrchr(bytes, '\n', PIPE_BUF) : NULL;

    return end ? (size_t)(end - bytes) + 1 : size;
}

/* By copy, not splice: small writes must merge, or a few would fill the caller's pipe. */
static bool move_outward(struct pipe_relay *relay)
{
    if (!relay->held) {
        relay->buffer = relay->buffer ? relay->buffer : allocate(CHUNK, 1);
        const ssize_t size = read(relay->own, relay->buffer, CHUNK);
        if (size == 0)
            shut(relay);
        if (size <= 0)
            return false;
        relay->held = (size_t)size;
        relay->sent = 0;
    }
    while (relay->sent < relay->held) {
        const char *rest = relay->buffer + relay->sent;
        const ssize_t size =
            write(relay->caller, rest, next_write(rest, relay->held - relay->sent));
        if (size < 0 && errno != EAGAIN)
            shut(relay);
        if (size < 0)
            return false;
        relay->sent += (size_t)size;
    }
    relay->held = 0;
    return true;
}

void pipe_move(struct pipe_relay *relay, const struct pollfd events[static PIPE_EVENTS])
{
    if (relay->own < 0)
        return;
    if (relay->inward)
        move_inward(relay, events[0].revents);
    else if (events[0].revents || events[1].revents)
        move_outward(relay);
    /* The reader has gone, so the writer must meet SIGPIPE. */
    if (events[1].revents & POLLERR)
        shut(relay);
}

bool pipe_finish(struct pipe_relay *relay)
{
    int unread = 0;

    if (relay->inward)
        settle(relay);
    while (!relay->inward &&
           (relay->held || (ioctl(relay->own, FIONREAD, &unread) == 0 && unread)) &&
           move_outward(relay))
        continue;
    /* Relayed writes pack less tightly, and sbx must not wait where the command would not have. */
    if (!relay->inward && relay->held && fcntl(relay->caller, F_GETPIPE_SZ) == CHUNK &&
        fcntl(relay->caller, F_SETPIPE_SZ, 2 * CHUNK) > 0)
        return pipe_finish(relay);
    if (relay->inward || !relay->held)
        shut(relay);
    return relay->own >= 0;
}
