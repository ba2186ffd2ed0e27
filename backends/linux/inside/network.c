#include "backends/linux/inside/network.h"

#include <linux/netlink.h>
#include <net/if.h>
#include <sched.h>
#include <sys/socket.h>

#include "backends/linux/egress/egress.h"

static bool raise_loopback(void)
{
    const struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    const int fd CLOSING = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    return fd >= 0 && ioctl(fd, SIOCSIFFLAGS, &request) == 0;
}

/* The supervisor configures the namespace through these, and serves it. The factory comes last. */
static bool send_sockets(struct stage *stage)
{
    static const int kinds[EGRESS_FACTORY][3] = {
        [EGRESS_ROUTES] = {AF_NETLINK, SOCK_RAW, NETLINK_ROUTE},
        [EGRESS_NFTABLES] = {AF_NETLINK, SOCK_RAW, NETLINK_NETFILTER},
        [EGRESS_TCP4] = {AF_INET, SOCK_STREAM, 0},
        [EGRESS_UDP4] = {AF_INET, SOCK_DGRAM, 0},
        [EGRESS_TCP6] = {AF_INET6, SOCK_STREAM, 0},
        [EGRESS_UDP6] = {AF_INET6, SOCK_DGRAM, 0},
    };
    int ends[2];

    for (int role = 0; role < EGRESS_FACTORY; role++) {
        const int fd CLOSING =
            socket(kinds[role][0], kinds[role][1] | SOCK_NONBLOCK | SOCK_CLOEXEC, kinds[role][2]);
        channel_send(stage->channel, MESSAGE_SOCKET, role, NULL, fd);
    }
    if (!channel_pair(ends))
        return false;
    const int theirs CLOSING = ends[1];
    stage->factory = ends[0];
    return channel_send(stage->channel, MESSAGE_SOCKET, EGRESS_FACTORY, NULL, theirs);
}

bool network_make_socket(const struct stage *stage)
{
    struct message request;

    if (channel_receive(stage->factory, &request) != MESSAGE_SOCKET)
        return false;
    const int fd CLOSING = socket(request.value, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return channel_send(stage->factory, MESSAGE_SOCKET, request.value, NULL, fd);
}

bool network_isolate(struct stage *stage, struct error *error)
{
    const bool own_network = !stage->plan.network;

    if (unshare(CLONE_NEWIPC | (own_network ? CLONE_NEWNET : 0)) < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot create IPC and network namespaces");
    if (own_network && !raise_loopback())
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot bring up the namespace's loopback");
    if (stage->plan.filtered && !send_sockets(stage))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot hand over the namespace's sockets");
    stage->installed |=
        (getpid() == 1 ? INSTALLED_NAMESPACES : 0) | (own_network ? INSTALLED_NETWORK : 0);
    return true;
}
