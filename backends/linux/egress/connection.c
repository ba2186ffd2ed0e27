#include "backends/linux/egress/connection.h"

#include <errno.h>
#include <stdlib.h>

ssize_t connection_peek(struct connection *connection, int end, void *bytes, size_t size)
{
    const ssize_t got = recv(connection->ends[end].fd, bytes, size, MSG_PEEK | MSG_DONTWAIT);

    if (got < 0)
        return errno == EAGAIN ? -1 : 0;
    /* Woken with nothing new: the peer has closed, or cannot send the rest. */
    return (size_t)got > connection->peeked ? got : 0;
}

static void set_threshold(int fd, size_t size)
{
    setsockopt(fd, SOL_SOCKET, SO_RCVLOWAT, &(int){(int)size}, sizeof(int));
}

/* The bytes wait in the socket, so that thousands of slow peers cost no memory here. */
void connection_await_more(struct connection *connection, int end, size_t size)
{
    connection->peeked = size;
    set_threshold(connection->ends[end].fd, size + 1);
}

void connection_consume(struct connection *connection, int end, size_t size)
{
    recv(connection->ends[end].fd, NULL, size, MSG_TRUNC | MSG_DONTWAIT);
    if (connection->peeked)
        set_threshold(connection->ends[end].fd, 1);
    connection->peeked = 0;
}

void connection_close(struct relay *relay, struct connection *connection, bool reset)
{
    for (int end = NEAR; end <= FAR; end++) {
        loop_close(relay, &connection->ends[end], reset);
        if (connection->flows[end].queued)
            stream_return_pipe(relay, connection->flows[end].pipe, false);
    }
    if (connection->deadline_ms)
        TAILQ_REMOVE(&relay->impatient, connection, queue);
    relay->sending -= connection->counted;
    relay->sockets_held--;
    free(connection);
}
