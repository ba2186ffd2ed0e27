/* Deciding on a connection, and reaching its far end. */
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>

#include "backends/linux/channel.h"
#include "backends/linux/egress/connection.h"
#include "backends/linux/egress/routes.h"
#include "backends/linux/egress/wire.h"
#include "lib/guarantee.h"

enum { PATIENCE_MS = 1500 /* past the first retransmission */ };

static void give_up(struct relay *relay, struct connection *connection, const char *reason)
{
    char text[ADDRESS_TEXT_SIZE];

    /* The command sees only a reset, whatever the cause. */
    if (!connection->published)
        denials_add(relay->denials,
                    connection->name[0] ? connection->name
                                        : address_text(connection->candidates, text),
                    connection->port, "allowed, but %s%s",
                    connection->proxied ? "the proxy failed: " : "not reached: ", reason);
    connection_close(relay, connection, true);
}

static void on_proxy_reply(struct relay *relay, struct watch *watch, uint32_t events)
{
    struct connection *connection = watch->owner;
    char bytes[PROXY_MOST_BYTES];
    int status = 0;
    const ssize_t size = connection_peek(connection, FAR, bytes, sizeof bytes);
    const size_t head = size > 0 ? proxy_reply(bytes, (size_t)size, &status) : 0;

    if (size < 0)
        return;
    if (size > 0 && !head) {
        connection_await_more(connection, FAR, (size_t)size);
    } else if (status / 100 == 2) {
        connection_consume(connection, FAR, head);
        stream_start(relay, connection);
    } else {
        snprintf(bytes, sizeof bytes, "it answered %d%s", status,
                 status == 407 ? ", so check its credentials" : "");
        give_up(relay, connection, status ? bytes : "it gave no HTTP answer");
    }
}

static void connected(struct relay *relay, struct connection *connection)
{
    struct watch *far = &connection->ends[FAR];
    struct host *host = hosts_by_number(relay, connection->number);
    char request[PROXY_MOST_BYTES];

    if (!connection->proxied) {
        const struct address *good = &connection->candidates[connection->attempt];
        for (size_t i = 0; host && i < host->count; i++)
            if (memcmp(&host->addresses[i], good, sizeof *good) == 0)
                host->preferred = i;
        stream_start(relay, connection);
        return;
    }
    const size_t size =
        proxy_request(&relay->network->proxy, connection->name, connection->port, request);
    far->ready = on_proxy_reply;
    if (send(far->fd, request, size, MSG_NOSIGNAL) != (ssize_t)size ||
        !loop_watch(relay, far, EPOLLIN))
        give_up(relay, connection, strerror(errno));
}

static int make_socket(const struct relay *relay, const struct connection *connection, int family)
{
    struct message answer;

    if (!connection->published)
        return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    channel_send(relay->factory, MESSAGE_SOCKET, family, NULL, -1);
    channel_receive(relay->factory, &answer);
    return answer.fd;
}

static void stop_waiting(struct relay *relay, struct connection *connection)
{
    if (connection->deadline_ms)
        TAILQ_REMOVE(&relay->impatient, connection, queue);
    connection->deadline_ms = 0;
}

/* Each address in turn, briefly while others remain; then again those that were only slow. */
static bool next_candidate(struct connection *connection)
{
    const size_t count = connection->candidate_count;

    if (!connection->second_round && ++connection->attempt < count)
        return true;
    connection->second_round = true;
    for (connection->attempt = 0; connection->attempt < count; connection->attempt++) {
        if (connection->slow & BIT(connection->attempt)) {
            connection->slow &= ~BIT(connection->attempt);
            return true;
        }
    }
    return false;
}

static void on_dialled(struct relay *relay, struct watch *watch, uint32_t events);

static void attempt(struct relay *relay, struct connection *connection)
{
    struct watch *far = &connection->ends[FAR];

    do {
        const union socket_address address =
            socket_address(&connection->candidates[connection->attempt],
                           connection->proxied ? relay->network->proxy.port : connection->port);
        loop_close(relay, far, false);
        *far = (struct watch){make_socket(relay, connection, address.any.sa_family), 0, on_dialled,
                              connection};
        if (far->fd < 0 || !switch_on(far->fd, SOL_TCP, TCP_NODELAY) ||
            (connect(far->fd, &address.any, socket_address_size(&address)) < 0 &&
             errno != EINPROGRESS) ||
            !loop_watch(relay, far, EPOLLOUT))
            continue;
        if (!connection->second_round &&
            (connection->attempt + 1 < connection->candidate_count || connection->slow)) {
            connection->deadline_ms = loop_now_ms() + PATIENCE_MS;
            TAILQ_INSERT_TAIL(&relay->impatient, connection, queue);
        }
        return;
    } while (next_candidate(connection));
    give_up(relay, connection, strerror(errno));
}

static void on_dialled(struct relay *relay, struct watch *watch, uint32_t events)
{
    struct connection *connection = watch->owner;
    socklen_t size = sizeof(int);
    int error = 0;

    stop_waiting(relay, connection);
    if (events & EPOLLERR)
        getsockopt(watch->fd, SOL_SOCKET, SO_ERROR, &error, &size);
    /* A reset comes from a server that accepted, and may have said something first. */
    connection->broken = error == ECONNRESET || error == EPIPE;
    if (!error || connection->broken)
        connected(relay, connection);
    else if (next_candidate(connection))
        attempt(relay, connection);
    else
        give_up(relay, connection, strerror(error));
}

int dial_expire(struct relay *relay)
{
    struct connection *oldest;

    while ((oldest = TAILQ_FIRST(&relay->impatient))) {
        const int64_t left = oldest->deadline_ms - loop_now_ms();
        if (left > 0)
            return (int)left;
        stop_waiting(relay, oldest);
        oldest->slow |= BIT(oldest->attempt);
        next_candidate(oldest);
        attempt(relay, oldest);
    }
    return -1;
}

static void add_candidate(struct connection *connection, const struct address *address)
{
    connection->candidates[connection->candidate_count++] = *address;
}

/* The address that is checked is the one that is dialled. */
static void on_looked_up(struct relay *relay, struct waiter *waiter, struct host *host)
{
    struct connection *connection = (struct connection *)waiter;
    struct destination refused = {0};
    enum ruling ruling = RULING_ALLOW;

    for (size_t step = 0; step < host->count; step++) {
        const size_t i = (host->preferred + step) % host->count;
        const struct destination destination = {host->name, host->addresses[i], host->own[i],
                                                connection->port};
        const enum ruling own =
            connection->proxied ? RULING_ALLOW : network_decide(relay->network, &destination);
        if (own != RULING_ALLOW) {
            refused = destination;
            ruling = own;
        } else if (address_classify(&destination.address) != CLASS_METADATA) {
            add_candidate(connection, &destination.address);
        }
    }
    if (connection->candidate_count) {
        attempt(relay, connection);
    } else if (ruling == RULING_ALLOW) {
        give_up(relay, connection, "its name has no usable address");
    } else {
        denials_add_ruling(relay->denials, &refused, ruling);
        connection_close(relay, connection, true);
    }
}

static struct connection *create(struct relay *relay, int fd, uint16_t port)
{
    struct connection *connection = loop_allocate(sizeof *connection);

    connection->ends[NEAR] = (struct watch){.fd = fd, .owner = connection};
    connection->ends[FAR].fd = -1;
    connection->waiter.done = on_looked_up;
    connection->port = port;
    connection->counted = true;
    relay->sending++;
    relay->sockets_held++;
    return connection;
}

static void dial_name(struct relay *relay, struct connection *connection, const struct host *host)
{
    const struct network *network = relay->network;
    const bool is_target = network_targets(network, host->name, connection->port);

    memcpy(connection->name, host->name, sizeof connection->name);
    connection->number = host->number;
    connection->unchecked = true;
    connection->proxied = is_target && network->proxy.host;
    if (is_target || ports_include(&network->ports, connection->port)) {
        hosts_look_up(relay, connection->proxied ? network->proxy.host : connection->name,
                      &connection->waiter);
        return;
    }
    denials_add_ruling(relay->denials,
                       &(struct destination){.name = host->name, .port = connection->port},
                       RULING_UNLISTED);
    connection_close(relay, connection, true);
}

bool dial_out(struct relay *relay, int fd, const union socket_address *asked)
{
    struct destination destination = {.address = socket_address_host(asked),
                                      .port = socket_address_port(asked)};
    const struct host *host = hosts_by_number(relay, synthetic_number(&destination.address));

    if (host) {
        dial_name(relay, create(relay, fd, destination.port), host);
        return true;
    }
    const bool loopback = address_classify(&destination.address) == CLASS_LOOPBACK;
    destination.own = loopback || routes_lead_here(&destination.address);
    const enum ruling ruling = network_decide(relay->network, &destination);
    if (ruling != RULING_ALLOW) {
        if (destination.port != DNS_PORT)
            denials_add_ruling(relay->denials, &destination, ruling);
        return false;
    }

    struct connection *connection = create(relay, fd, destination.port);
    add_candidate(connection, &destination.address);
    /* A client's connect() has succeeded, so it will not try the other loopback itself. */
    if (loopback)
        add_candidate(connection, &loopbacks[address_is_ipv4(&destination.address)]);
    attempt(relay, connection);
    return true;
}

void dial_in(struct relay *relay, int fd, uint16_t port)
{
    struct connection *connection = create(relay, fd, port);

    connection->published = true;
    for (size_t i = 0; i < COUNT(loopbacks); i++)
        add_candidate(connection, &loopbacks[i]);
    attempt(relay, connection);
}
