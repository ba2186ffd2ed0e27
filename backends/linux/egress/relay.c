#include "backends/linux/egress/relay.h"

#include <errno.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "backends/linux/egress/connection.h"
#include "backends/linux/egress/dns.h"

enum {
    SPARE_DESCRIPTORS = 512, /* for lookups, pipes and sbx's own */
    MOST_CONNECTIONS = 16384,
};

/* Returns whether anything took the connection over. */
static bool take(struct relay *relay, int fd, bool published)
{
    union socket_address asked = {0};

    /* Behind tproxy, the local address is the one that the command dialled. */
    if (relay->sockets_held >= relay->most_sockets ||
        getsockname(fd, &asked.any, &(socklen_t){sizeof asked}) < 0)
        return false;
    if (published) {
        dial_in(relay, fd, socket_address_port(&asked));
    } else if (!dial_out(relay, fd, &asked)) {
        if (socket_address_port(&asked) != DNS_PORT)
            return false;
        dns_serve_stream(relay, fd);
    }
    return true;
}

static void on_accept(struct relay *relay, struct watch *listener, uint32_t events)
{
    const int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd >= 0 && !take(relay, fd, listener->owner))
        socket_abort(fd);
}

static void on_stop(struct relay *relay, struct watch *watch, uint32_t events)
{
    eventfd_t count = 0;

    eventfd_read(watch->fd, &count);
    relay->stops += (unsigned)count;
    relay->progress_ms = loop_now_ms();
    LIST_EACH(listener, &relay->published)
        loop_close(relay, *listener, false);
}

static int run_round(struct relay *relay, int timeout)
{
    const int count = relay->event_count =
        epoll_wait(relay->epoll, relay->events, MOST_EVENTS, timeout);

    for (int i = 0; i < count; i++) {
        struct watch *watch = relay->events[i].data.ptr;
        if (watch)
            watch->ready(relay, watch, relay->events[i].events);
    }
    relay->event_count = 0;
    return count;
}

static void *run(void *argument)
{
    struct relay *relay = argument;

    while (!relay->stops)
        run_round(relay, dial_expire(relay));

    /* Without sbx, the kernel would go on delivering what the command wrote before it ended. */
    for (int64_t left;
         relay->stops == 1 && (left = relay->progress_ms + LINGER_MS - loop_now_ms()) > 0;) {
        const int due = dial_expire(relay);
        const int timeout = !relay->sending ? 0 : due >= 0 && due < left ? due : (int)left;
        if (run_round(relay, timeout) == 0 && !relay->sending)
            break;
    }
    if (relay->sending)
        denials_add(
            relay->denials, "network", 0,
            "the command's last bytes did not get out on %zu connection(s), which were reset",
            relay->sending);
    eventfd_write(relay->finished, 1);
    return NULL;
}

static bool add_listener(struct relay *relay, struct watch watch)
{
    struct watch *kept = duplicate(&watch, sizeof watch);

    if (watch.owner)
        LIST_ADD(&relay->published, kept);
    return watch.fd < 0 || loop_watch(relay, kept, EPOLLIN);
}

static int listen_on_host(const struct address *host, uint16_t port)
{
    const union socket_address address = socket_address(host, port);
    const int fd = socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    return fd >= 0 && switch_on(fd, SOL_SOCKET, SO_REUSEADDR) &&
                   switch_on(fd, SOL_TCP, TCP_NODELAY) &&
                   bind(fd, &address.any, socket_address_size(&address)) == 0 &&
                   listen(fd, INT_MAX) == 0
               ? fd
               : -1;
}

static bool publish(struct relay *relay, uint16_t port, struct error *error)
{
    for (size_t i = 0; i < COUNT(loopbacks); i++) {
        const int fd = listen_on_host(&loopbacks[i], port);
        const bool no_ipv6 = fd < 0 && i > 0 && (errno == EAFNOSUPPORT || errno == EADDRNOTAVAIL);
        if (!no_ipv6 && (fd < 0 || !add_listener(relay, (struct watch){fd, 0, on_accept, relay})))
            return FAIL_ERRNO(error, ERROR_INTERNAL,
                              "cannot publish port %u on the host's loopback", port);
    }
    return true;
}

/* Two sockets for each connection. Stage 2 has the caller's limit already. */
static size_t connection_budget(void)
{
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    const size_t budget = files.rlim_max > 2 * (size_t)SPARE_DESCRIPTORS
                              ? (files.rlim_max - SPARE_DESCRIPTORS) / 2
                              : files.rlim_max / 6;
    return budget < MOST_CONNECTIONS ? budget : MOST_CONNECTIONS;
}

static bool add_listeners(struct relay *relay, const int *sockets)
{
    return add_listener(relay, (struct watch){.fd = sockets[EGRESS_TCP4], .ready = on_accept}) &&
           add_listener(relay, (struct watch){.fd = sockets[EGRESS_TCP6], .ready = on_accept}) &&
           add_listener(relay,
                        (struct watch){.fd = sockets[EGRESS_UDP4], .ready = dns_on_datagram}) &&
           add_listener(relay,
                        (struct watch){.fd = sockets[EGRESS_UDP6], .ready = dns_on_datagram});
}

struct relay *relay_start(struct egress *egress, struct error *error)
{
    struct relay *relay = allocate(1, sizeof *relay);

    *relay = (struct relay){
        .network = egress->network,
        .denials = &egress->denials,
        .factory = egress->sockets[EGRESS_FACTORY],
        .ipv6 = egress->sockets[EGRESS_TCP6] >= 0,
        .epoll = epoll_create1(EPOLL_CLOEXEC),
        .stop = {.fd = eventfd(0, EFD_CLOEXEC), .ready = on_stop},
        .finished = eventfd(0, EFD_CLOEXEC),
        .most_sockets = connection_budget(),
    };
    TAILQ_INIT(&relay->impatient);
    LIST_EACH(port, &egress->network->listen)
        if (!publish(relay, *port, error))
            return NULL;
    if (relay->finished >= 0 && loop_watch(relay, &relay->stop, EPOLLIN) && hosts_start(relay) &&
        add_listeners(relay, egress->sockets) &&
        (errno = pthread_create(&relay->thread, NULL, run, relay)) == 0)
        return relay;
    error_set_errno(error, ERROR_INTERNAL, "cannot start the network relay");
    return NULL;
}

int relay_wind_down(struct relay *relay)
{
    eventfd_write(relay->stop.fd, 1);
    return relay->finished;
}

void relay_stop(struct relay *relay)
{
    relay_wind_down(relay);
    pthread_join(relay->thread, NULL);
}
