/* Moving a connection's bytes, with half-closes and back-pressure kept. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "backends/linux/egress/connection.h"
#include "backends/linux/egress/wire.h"

enum { PIPE_BYTES = 256 << 10, MOVE = SPLICE_F_MOVE | SPLICE_F_NONBLOCK };

static bool borrow_pipe(struct relay *relay, int ends[static 2])
{
    if (relay->spare_count) {
        memcpy(ends, relay->spare_pipes[--relay->spare_count], sizeof(int[2]));
        return true;
    }
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

static void return_pipe(struct relay *relay, const int ends[static 2], bool empty)
{
    if (empty && relay->spare_count < MOST_SPARE_PIPES) {
        memcpy(relay->spare_pipes[relay->spare_count++], ends, sizeof(int[2]));
        return;
    }
    close(ends[0]);
    close(ends[1]);
}

static void end_flow(struct relay *relay, struct connection *connection, int from)
{
    connection->flows[from].ended = true;
    if (from == (connection->published ? FAR : NEAR)) {
        relay->sending -= connection->counted;
        connection->counted = false;
    }
}

/* If the other end has stopped reading, what it has sent must still get through. */
static void drain(struct relay *relay, struct connection *connection, int from)
{
    struct flow *flow = &connection->flows[from];
    const ssize_t moved =
        splice(flow->pipe[0], NULL, connection->ends[!from].fd, NULL, flow->queued, MOVE);
    const bool refused = moved < 0 && errno != EAGAIN;

    flow->queued -= moved > 0 ? (size_t)moved : 0;
    if (flow->queued && !refused)
        return;
    return_pipe(relay, flow->pipe, !refused);
    flow->queued = 0;
    if (refused) {
        connection->broken = true;
        end_flow(relay, connection, from);
    }
}

/* False if the connection must be reset. */
static bool fill(struct relay *relay, struct connection *connection, int from)
{
    struct flow *flow = &connection->flows[from];
    const int source = connection->ends[from].fd;
    char byte;

    if (!borrow_pipe(relay, flow->pipe))
        return false;
    ssize_t size = splice(source, NULL, flow->pipe[1], NULL, PIPE_BYTES, MOVE);
    /* splice() stops at urgent data, which only a read gets past. */
    if (size == 0 || (size < 0 && errno == EAGAIN))
        size = recv(source, &byte, 1, MSG_DONTWAIT) == 1 ? write(flow->pipe[1], &byte, 1) : size;
    if (size > 0) {
        flow->queued = (size_t)size;
        drain(relay, connection, from);
        return true;
    }

    const bool failed = size < 0 && errno != EAGAIN;
    return_pipe(relay, flow->pipe, true);
    if (size == 0) {
        end_flow(relay, connection, from);
        if (!connection->flows[!from].ended)
            shutdown(connection->ends[!from].fd, SHUT_WR);
    }
    return !failed;
}

/* The copy that was checked is what is sent: the socket's pages might still be the command's. */
static bool check_hello(struct relay *relay, struct connection *connection)
{
    uint8_t bytes[HELLO_MOST_BYTES];
    char other[HOST_NAME_SIZE];
    const ssize_t size = connection_peek(connection, NEAR, bytes, sizeof bytes);

    if (size < 0)
        return true;
    if (size == 0) {
        /* A clean end with nothing sent is a half-close like any other. */
        if (connection->peeked || recv(connection->ends[NEAR].fd, bytes, 1, MSG_DONTWAIT) != 0)
            return false;
        end_flow(relay, connection, NEAR);
        return shutdown(connection->ends[FAR].fd, SHUT_WR) == 0 || errno == ENOTCONN;
    }

    const enum hello verdict = hello_check(bytes, (size_t)size, connection->name, other);
    if (verdict == HELLO_INCOMPLETE)
        connection_await_more(connection, NEAR, (size_t)size);
    else if (verdict == HELLO_OTHER_HOST)
        denials_add(relay->denials, connection->name, connection->port,
                    "cut off, as its TLS hello names another host, %s", other);
    else if (verdict == HELLO_MALFORMED)
        denials_add(relay->denials, connection->name, connection->port,
                    "cut off, as its TLS hello is malformed");
    if (verdict != HELLO_ACCEPTED)
        return verdict == HELLO_INCOMPLETE;

    struct flow *flow = &connection->flows[NEAR];
    const ssize_t sent = send(connection->ends[FAR].fd, bytes, (size_t)size, MSG_NOSIGNAL);
    const size_t done = sent > 0 ? (size_t)sent : 0;
    connection_consume(connection, NEAR, (size_t)size);
    connection->unchecked = false;
    if (sent == size)
        return true;
    if (!borrow_pipe(relay, flow->pipe))
        return false;
    flow->queued = (size_t)size - done;
    return write(flow->pipe[1], bytes + done, flow->queued) == (ssize_t)flow->queued;
}

static bool rewatch(struct relay *relay, struct connection *connection)
{
    for (int end = NEAR; end <= FAR; end++) {
        const struct flow *out = &connection->flows[end];
        if (!loop_watch(relay, &connection->ends[end],
                        (out->ended || out->queued ? 0U : EPOLLIN) |
                            (connection->flows[!end].queued ? EPOLLOUT : 0U)))
            return false;
    }
    return true;
}

static void on_ready(struct relay *relay, struct watch *watch, uint32_t events)
{
    struct connection *connection = watch->owner;
    const int end = (int)(watch - connection->ends);
    const struct flow *flows = connection->flows;
    bool ok = true;

    if ((events & ~(uint32_t)EPOLLIN) && flows[!end].queued)
        drain(relay, connection, !end);
    if ((events & ~(uint32_t)EPOLLOUT) && !flows[end].ended && !flows[end].queued)
        ok = end == NEAR && connection->unchecked ? check_hello(relay, connection)
                                                  : fill(relay, connection, end);

    if (ok && flows[NEAR].ended && flows[FAR].ended)
        connection_close(relay, connection, connection->broken);
    else if (!ok || !rewatch(relay, connection))
        connection_close(relay, connection, true);
}

void stream_start(struct relay *relay, struct connection *connection)
{
    connection->ends[NEAR].ready = connection->ends[FAR].ready = on_ready;
    /* The client has usually spoken by now. */
    on_ready(relay, &connection->ends[NEAR], EPOLLIN);
}
