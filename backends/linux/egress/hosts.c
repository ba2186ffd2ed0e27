#include "backends/linux/egress/hosts.h"

#include <fcntl.h>
#include <netdb.h>
#include <resolv.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/linux/egress/routes.h"
#include "backends/linux/thread.h"

enum { MOST_NUMBERED = 1 << 14, MOST_LOOKUPS = 128, MOST_WAITERS = 8192, FRESH_MS = 30 * 1000 };

struct hosts {
    void *by_name;
    struct host *numbered[MOST_NUMBERED]; /* a ring: under a flood, the oldest gives way */
    uint32_t last_number;
    size_t lookups, waiters;
    STAILQ_HEAD(, host) queued; /* until a lookup ends */
    struct watch finished;      /* a pipe of lookups that have ended */
    int finished_writer;
};

/* All that a lookup's thread touches. */
struct lookup {
    struct host *host;
    int report_to;
    int status;
    struct addrinfo *found;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static struct host *find_or_add(struct hosts *hosts, const char *name)
{
    struct host *const *known = tfind(name, &hosts->by_name, compare_names);

    if (known)
        return *known;
    struct host *host = loop_allocate(sizeof *host);
    snprintf(host->name, sizeof host->name, "%s", name);
    host->state = HOST_UNKNOWN;
    if (!tsearch(host, &hosts->by_name, compare_names))
        out_of_memory();
    return host;
}

static void forget_if_unused(struct hosts *hosts, struct host *host)
{
    if (host->number || host->pending || host->favoured)
        return;
    tdelete(host, &hosts->by_name, compare_names);
    free(host);
}

static void *run_lookup(void *argument)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct lookup *lookup = argument;

    /* With a search domain added, it would be a name that the profile does not allow. */
    if (strchr(lookup->host->name, '.') && res_init() == 0)
        _res.options &= ~(unsigned long)(RES_DNSRCH | RES_DEFNAMES);
    lookup->status = getaddrinfo(lookup->host->name, NULL, &hints, &lookup->found);
    (void)!write(lookup->report_to, &lookup, sizeof lookup);
    return NULL;
}

static void record(struct host *host, const struct lookup *lookup)
{
    /* When the resolver is down, the last answer is better than none. */
    if (lookup->status && lookup->status != EAI_NONAME && lookup->status != EAI_NODATA)
        return;
    host->state = lookup->status ? HOST_ABSENT : HOST_FOUND;
    host->count = host->preferred = 0;
    host->found_ms = lookup->status ? 0 : loop_now_ms();
    if (lookup->status)
        return;

    size_t by_family[2] = {0};
    for (const struct addrinfo *next = lookup->found; next; next = next->ai_next) {
        union socket_address address;
        /* Half for each family, as only one of them may work. */
        if (next->ai_addrlen > sizeof address ||
            by_family[next->ai_family == AF_INET]++ >= MOST_ADDRESSES / 2)
            continue;
        memcpy(&address, next->ai_addr, next->ai_addrlen);
        host->addresses[host->count] = socket_address_host(&address);
        host->own[host->count] = routes_lead_here(&host->addresses[host->count]);
        host->count++;
    }
    freeaddrinfo(lookup->found);
}

/* `pending` keeps the host alive while its waiters run. */
static void wake(struct relay *relay, struct host *host)
{
    host->pending = true;
    while (host->waiters) {
        struct waiter *waiter = host->waiters;
        host->waiters = waiter->next;
        relay->hosts->waiters--;
        waiter->done(relay, waiter, host);
    }
    host->pending = false;
    forget_if_unused(relay->hosts, host);
}

static void start_lookup(struct relay *relay, struct host *host)
{
    struct lookup *lookup = loop_allocate(sizeof *lookup);

    *lookup = (struct lookup){.host = host, .report_to = relay->hosts->finished_writer};
    if (thread_start(run_lookup, lookup, THREAD_ANYWHERE)) {
        relay->hosts->lookups++;
        return;
    }
    free(lookup);
    wake(relay, host);
}

static void on_finished(struct relay *relay, struct watch *watch, uint32_t events)
{
    struct lookup *lookup;

    while (read(watch->fd, &lookup, sizeof lookup) == sizeof lookup) {
        relay->hosts->lookups--;
        record(lookup->host, lookup);
        wake(relay, lookup->host);
        free(lookup);
    }
    for (struct host *next;
         relay->hosts->lookups < MOST_LOOKUPS && (next = STAILQ_FIRST(&relay->hosts->queued));) {
        STAILQ_REMOVE_HEAD(&relay->hosts->queued, queue);
        start_lookup(relay, next);
    }
}

bool hosts_start(struct relay *relay)
{
    struct hosts *hosts = relay->hosts = allocate(1, sizeof *hosts);
    int ends[2];

    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0)
        return false;
    STAILQ_INIT(&hosts->queued);
    hosts->last_number = OWN_NUMBER;
    hosts->finished = (struct watch){.fd = ends[0], .ready = on_finished};
    hosts->finished_writer = ends[1];
    return loop_watch(relay, &hosts->finished, EPOLLIN);
}

void hosts_look_up(struct relay *relay, const char *name, struct waiter *waiter)
{
    struct hosts *hosts = relay->hosts;
    struct host *host = find_or_add(hosts, name);
    const bool fresh = host->found_ms && loop_now_ms() - host->found_ms < FRESH_MS;
    const char *proxy = relay->network->proxy.host;

    host->favoured = network_names(relay->network, name, 0) || (proxy && strcmp(proxy, name) == 0);
    const size_t share = host->favoured ? 2 : 1;
    const bool crowded = hosts->waiters >= share * MOST_WAITERS;
    if (host->pending && crowded) {
        waiter->done(relay, waiter, host);
        return;
    }
    waiter->next = host->waiters;
    host->waiters = waiter;
    hosts->waiters++;
    if (host->pending)
        return;
    host->pending = true;
    if (fresh || crowded)
        wake(relay, host);
    else if (hosts->lookups < share * MOST_LOOKUPS)
        start_lookup(relay, host);
    else
        STAILQ_INSERT_TAIL(&hosts->queued, host, queue);
}

uint32_t hosts_number(struct relay *relay, const char *name)
{
    struct hosts *hosts = relay->hosts;
    struct host *host = find_or_add(hosts, name);

    if (host->number)
        return host->number;
    /* Numbers wrap much later than the ring does, so a stale address leads to no other name. */
    hosts->last_number =
        hosts->last_number + 2 < SYNTHETIC_NUMBERS ? hosts->last_number + 1 : OWN_NUMBER + 1;
    struct host **slot = &hosts->numbered[hosts->last_number % MOST_NUMBERED];
    if (*slot) {
        (*slot)->number = 0;
        forget_if_unused(hosts, *slot);
    }
    *slot = host;
    return host->number = hosts->last_number;
}

struct host *hosts_by_number(const struct relay *relay, uint32_t number)
{
    struct host *host = relay->hosts->numbered[number % MOST_NUMBERED];
    return host && host->number == number ? host : NULL;
}
