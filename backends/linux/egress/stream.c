/* Moving a connection's bytes, with half-closes and back-pressure kept. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "backends/linux/egress/connection.h"
#include "backends/linux/egress/wire.h"

enum {
    PIPE_BYTES = 256 << 10,
    COPY_BYTES = 64 << 10,
    SMALL_BYTES = 16 << 10,
    MOVE = SPLICE_F_MOVE | SPLICE_F_NONBLOCK
};

/* Few, for each pins kernel memory and counts against the user's share of it. */
static bool borrow_pipe(struct relay *relay, int ends[static 2])
{
    if (relay->spare_count) {
        memcpy(ends, relay->spare_pipes[--relay->spare_count], sizeof(int[2]));
        return true;
    }
    if (relay->pipe_count == MOST_PIPES || pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return false;
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    relay->pipe_count++;
    return true;
}

void stream_return_pipe(struct relay *relay, const int ends[static 2], bool empty)
{
    if (empty) {
        memcpy(relay->spare_pipes[relay->spare_count++], ends, sizeof(int[2]));
        return;
    }
    close(ends[0]);
    close(ends[1]);
    relay->pipe_count--;
}

static int inside_end(const struct connection *connection)
{
    return connection->published ? FAR : NEAR;
}

static void end_flow(struct relay *relay, struct connection *connection, int from)
{
    connection->flows[from].ended = true;
    if (from == inside_end(connection)) {
        socket_reset_on_close(connection->ends[!from].fd, false);
        relay->sending -= connection->counted;
        connection->counted = false;
    }
}

static void pass_end(struct relay *relay, struct connection *connection, int from)
{
    end_flow(relay, connection, from);
    if (!connection->flows[!from].ended)
        shutdown(connection->ends[!from].fd, SHUT_WR);
}

static void note_progress(struct relay *relay, const struct connection *connection, int from,
                          ssize_t moved)
{
    if (relay->stops && moved > 0 && from == inside_end(connection))
        relay->progress_ms = loop_now_ms();
}

static void note_refusal(struct relay *relay, struct connection *connection, int from)
{
    connection->broken = true;
    end_flow(relay, connection, from);
}

/* If the other end has stopped reading, what it has sent must still get through. */
static void drain(struct relay *relay, struct connection *connection, int from)
{
    struct flow *flow = &connection->flows[from];
    const ssize_t moved =
        splice(flow->pipe[0], NULL, connection->ends[!from].fd, NULL, flow->queued, MOVE);
    const bool refused = moved < 0 && errno != EAGAIN;

    flow->queued -= moved > 0 ? (size_t)moved : 0;
    note_progress(relay, connection, from, moved);
    if (flow->queued && !refused)
        return;
    stream_return_pipe(relay, flow->pipe, !refused);
    flow->queued = 0;
    if (refused)
        note_refusal(relay, connection, from);
}

/* With no pipe to spare: only what the other end accepts is taken from the socket. */
static bool copy(struct relay *relay, struct connection *connection, int from)
{
    char bytes[COPY_BYTES];
    const ssize_t size =
        recv(connection->ends[from].fd, bytes, sizeof bytes, MSG_PEEK | MSG_DONTWAIT);

    if (size == 0)
        pass_end(relay, connection, from);
    if (size <= 0)
        return size == 0 || errno == EAGAIN;
    const ssize_t sent = send(connection->ends[!from].fd, bytes, (size_t)size, MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN)
        note_refusal(relay, connection, from);
    else
        connection->flows[from].blocked = sent < size;
    if (sent > 0)
        recv(connection->ends[from].fd, NULL, (size_t)sent, MSG_TRUNC | MSG_DONTWAIT);
    note_progress(relay, connection, from, sent);
    return true;
}

/* Sends bytes that have left their socket. What the other end does not take goes into a pipe. */
static bool forward(struct relay *relay, struct connection *connection, int from, const void *bytes,
                    size_t size)
{
    struct flow *flow = &connection->flows[from];
    const ssize_t sent = send(connection->ends[!from].fd, bytes, size, MSG_NOSIGNAL);
    const size_t done = sent > 0 ? (size_t)sent : 0;

    note_progress(relay, connection, from, sent);
    if (done == size)
        return true;
    if (!borrow_pipe(relay, flow->pipe))
        return false;
    flow->queued = size - done;
    return write(flow->pipe[1], (const char *)bytes + done, flow->queued) == (ssize_t)flow->queued;
}

/* False if the connection must be reset. */
static bool fill(struct relay *relay, struct connection *connection, int from)
{
    struct flow *flow = &connection->flows[from];
    const int source = connection->ends[from].fd;
    char bytes[SMALL_BYTES];

    if (!borrow_pipe(relay, flow->pipe))
        return copy(relay, connection, from);
    ssize_t size = flow->bulk ? splice(source, NULL, flow->pipe[1], NULL, PIPE_BYTES, MOVE) : 0;
    if (size > 0) {
        flow->bulk = size >= SMALL_BYTES;
        flow->queued = (size_t)size;
        drain(relay, connection, from);
        return true;
    }
    const bool failed = size < 0 && errno != EAGAIN;
    stream_return_pipe(relay, flow->pipe, true);
    if (failed)
        return false;

    /* A small message is cheaper to copy. A read also gets past urgent data, which stops splice().
     */
    size = recv(source, bytes, sizeof bytes, MSG_DONTWAIT);
    flow->bulk = size == sizeof bytes;
    if (size == 0)
        pass_end(relay, connection, from);
    return size > 0 ? forward(relay, connection, from, bytes, (size_t)size)
                    : size == 0 || errno == EAGAIN;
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
        pass_end(relay, connection, NEAR);
        return true;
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

    connection_consume(connection, NEAR, (size_t)size);
    connection->unchecked = false;
    return forward(relay, connection, NEAR, bytes, (size_t)size);
}

static bool is_waiting(const struct flow *flow)
{
    return flow->queued || flow->blocked;
}

static bool rewatch(struct relay *relay, struct connection *connection)
{
    const struct flow *flows = connection->flows;

    /* A peer that is stuck in a write would never read the rest, and must meet the reset. */
    if (connection->broken && (is_waiting(&flows[NEAR]) || is_waiting(&flows[FAR])))
        return false;
    for (int end = NEAR; end <= FAR; end++)
        if (!loop_watch(relay, &connection->ends[end],
                        (flows[end].ended || is_waiting(&flows[end]) ? 0U : EPOLLIN) |
                            (is_waiting(&flows[!end]) ? EPOLLOUT : 0U)))
            return false;
    return true;
}

static void on_ready(struct relay *relay, struct watch *watch, uint32_t events)
{
    struct connection *connection = watch->owner;
    const int end = (int)(watch - connection->ends);
    struct flow *flows = connection->flows;
    bool ok = true;

    if (events & ~(uint32_t)EPOLLIN) {
        flows[!end].blocked = false;
        if (flows[!end].queued)
            drain(relay, connection, !end);
    }
    if ((events & ~(uint32_t)EPOLLOUT) && !flows[end].ended && !is_waiting(&flows[end]))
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
    /* If sbx ends before the command's last byte is out, the peer must not see a clean end. */
    socket_reset_on_close(connection->ends[!inside_end(connection)].fd, true);
    /* The client has usually spoken by now. */
    on_ready(relay, &connection->ends[NEAR], EPOLLIN);
}
