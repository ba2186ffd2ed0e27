#include "backends/linux/egress/egress.h"

#include <errno.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <string.h>

#include "backends/linux/egress/nftnl.h"
#include "backends/linux/egress/refusals.h"
#include "backends/linux/egress/relay.h"
#include "backends/linux/egress/routes.h"
#include "backends/linux/egress/ruleset.h"
#include "lib/file.h"

struct egress *egress_create(const struct network *network)
{
    struct egress *egress = allocate(1, sizeof *egress);

    egress->network = network;
    for (size_t i = 0; i < EGRESS_SOCKETS; i++)
        egress->sockets[i] = -1;
    egress->failure = nftnl_load();
    return egress;
}

/* Port 53 of every address: DNS, and the one port that no server inside could want. */
static bool bind_everywhere(int fd, bool ipv6, bool stream)
{
    const union socket_address any =
        socket_address(ipv6 ? &(struct address){{0}} : &ipv4_any, DNS_PORT);
    const int level = ipv6 ? SOL_IPV6 : SOL_IP;

    return (!ipv6 || switch_on(fd, level, IPV6_V6ONLY)) &&
           switch_on(fd, level, ipv6 ? IPV6_TRANSPARENT : IP_TRANSPARENT) &&
           (stream ? switch_on(fd, SOL_TCP, TCP_NODELAY)
                   : switch_on(fd, level, ipv6 ? IPV6_RECVPKTINFO : IP_PKTINFO)) &&
           bind(fd, &any.any, socket_address_size(&any)) == 0 &&
           (!stream || listen(fd, INT_MAX) == 0);
}

static bool set_up_family(struct egress *egress, bool ipv6)
{
    const int *sockets = egress->sockets + (ipv6 ? EGRESS_TCP6 : EGRESS_TCP4);

    return sockets[0] >= 0 && routes_make_all_local(egress->sockets[EGRESS_ROUTES], ipv6) &&
           bind_everywhere(sockets[0], ipv6, true) && bind_everywhere(sockets[1], ipv6, false);
}

static void close_from(struct egress *egress, enum egress_socket first)
{
    for (size_t i = first; i <= EGRESS_UDP6; i++) {
        close_descriptor(&egress->sockets[i]);
        egress->sockets[i] = -1;
    }
}

void egress_install(struct egress *egress)
{
    if (!egress->failure && !set_up_family(egress, false))
        egress->failure = format("cannot route the namespace's traffic: %s", strerror(errno));
    if (!egress->failure && !set_up_family(egress, true))
        close_from(egress, EGRESS_TCP6);
    if (!egress->failure)
        egress->failure = ruleset_install(egress->sockets[EGRESS_NFTABLES], egress->network);
    egress->installed = !egress->failure;
    /* With nobody to serve them, lookups would hang. */
    if (egress->failure)
        close_from(egress, EGRESS_TCP4);
}

bool egress_start(struct egress *egress, struct error *error)
{
    return !egress->installed || (egress->relay = relay_start(egress, error));
}

int egress_wind_down(struct egress *egress)
{
    return egress->relay ? relay_wind_down(egress->relay) : -1;
}

void egress_finish(struct egress *egress)
{
    if (!egress->relay)
        return;
    relay_stop(egress->relay);
    refusals_collect(egress->sockets[EGRESS_NFTABLES], egress->relay);
}

const char *egress_hosts(const struct network *network)
{
    static const char separators[] = " \t\r\n";
    char *hosts = network->targets.count ? file_peek("/etc/hosts", 64 << 20) : NULL;
    char name[HOST_NAME_SIZE];
    bool changed = false;

    for (char *word = hosts; word && *(word += strspn(word, separators));) {
        const size_t length = strcspn(word, " \t\r\n#");
        if (host_name_canonical(word, length, name) && network_targets(network, name, 0)) {
            memset(word, ' ', length);
            changed = true;
        }
        word += length ? length : strcspn(word, "\n");
    }
    return changed ? hosts : NULL;
}
