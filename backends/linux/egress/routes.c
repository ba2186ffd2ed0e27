#include "backends/linux/egress/routes.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>

#include "backends/linux/egress/sockets.h"

enum { LOOPBACK_INDEX = 1, CREATE = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE };

union reply {
    struct nlmsghdr header;
    char bytes[1024];
};

static struct nl_msg *begin(int type, int flags, void *body, size_t size)
{
    struct nl_msg *message = nlmsg_alloc_simple(type, flags);

    if (message && nlmsg_append(message, body, size, NLMSG_ALIGNTO) == 0)
        return message;
    nlmsg_free(message);
    return NULL;
}

static bool put_address(struct nl_msg *message, int attribute, const struct address *address)
{
    const int offset = address_is_ipv4(address) ? IPV4_OFFSET : 0;
    return message && nla_put(message, attribute, 16 - offset, address->bytes + offset) == 0;
}

/* The kernel answers before send() returns. Frees the message, and sets errno. */
static bool exchange(int netlink, struct nl_msg *message, bool complete, union reply *reply)
{
    errno = ENOMEM;
    const bool answered =
        complete && send(netlink, nlmsg_hdr(message), nlmsg_hdr(message)->nlmsg_len, 0) >= 0 &&
        recv(netlink, reply, sizeof *reply, MSG_DONTWAIT) > 0;
    nlmsg_free(message);
    if (!answered || reply->header.nlmsg_type != NLMSG_ERROR)
        return answered;
    errno = -((const struct nlmsgerr *)nlmsg_data(&reply->header))->error;
    return errno == 0;
}

bool routes_make_all_local(int netlink, bool ipv6)
{
    const struct address own = synthetic_address(OWN_NUMBER, ipv6);
    const unsigned char family = ipv6 ? AF_INET6 : AF_INET;
    struct ifaddrmsg address = {.ifa_family = family,
                                .ifa_prefixlen = ipv6 ? 128 : 32,
                                .ifa_flags = IFA_F_NODAD,
                                .ifa_index = LOOPBACK_INDEX};
    struct rtmsg route = {.rtm_family = family,
                          .rtm_table = RT_TABLE_LOCAL,
                          .rtm_protocol = RTPROT_STATIC,
                          .rtm_scope = RT_SCOPE_HOST,
                          .rtm_type = RTN_LOCAL};
    union reply reply;

    struct nl_msg *message = begin(RTM_NEWADDR, CREATE, &address, sizeof address);
    if (!exchange(netlink, message, put_address(message, IFA_LOCAL, &own), &reply))
        return false;
    /* IPv4 would otherwise take each destination as its own source. */
    message = begin(RTM_NEWROUTE, CREATE, &route, sizeof route);
    return exchange(netlink, message,
                    message && nla_put_u32(message, RTA_OIF, LOOPBACK_INDEX) == 0 &&
                        (ipv6 || put_address(message, RTA_PREFSRC, &own)),
                    &reply);
}

bool routes_lead_here(const struct address *address)
{
    static int host = -1;
    struct rtmsg query = {.rtm_family = address_is_ipv4(address) ? AF_INET : AF_INET6};
    union reply reply;

    if (host < 0)
        host = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    struct nl_msg *message = begin(RTM_GETROUTE, NLM_F_REQUEST, &query, sizeof query);
    if (!exchange(host, message, put_address(message, RTA_DST, address), &reply))
        return errno != ENETUNREACH && errno != EHOSTUNREACH && errno != EOPNOTSUPP &&
               errno != EACCES && errno != EINVAL; /* these say that there is no route at all */
    return ((const struct rtmsg *)nlmsg_data(&reply.header))->rtm_type != RTN_UNICAST;
}
