#include "backends/linux/egress/refusals.h"

#include <string.h>

#include <linux/netfilter.h>
#include <linux/netlink.h>

#include "backends/linux/egress/batch.h"
#include "backends/linux/egress/routes.h"
#include "backends/linux/egress/ruleset.h"

static int add_refusal(struct nftnl_set_elem *element, void *data)
{
    struct relay *relay = data;
    struct destination destination = {0};
    uint32_t size = 0;
    const uint8_t *key = nftnl.set_elem_get(element, NFTNL_SET_ELEM_KEY, &size);

    if (size == sizeof(struct in_addr) + PADDED_PORT)
        destination.address = address_from_ipv4(key);
    else if (size == sizeof(struct in6_addr) + PADDED_PORT)
        memcpy(destination.address.bytes, key, sizeof destination.address.bytes);
    else
        return 0;
    destination.port = (uint16_t)(key[size - PADDED_PORT] << 8 | key[size - PADDED_PORT + 1]);
    const struct host *name = hosts_by_number(relay, synthetic_number(&destination.address));
    destination.name = name ? name->name : NULL;
    destination.own = !destination.name && routes_lead_here(&destination.address);

    const enum ruling ruling =
        destination.name ? RULING_UNLISTED : network_decide(relay->network, &destination);
    char text[ADDRESS_TEXT_SIZE];
    if (ruling == RULING_ALLOW)
        denials_add(relay->denials, address_text(&destination.address, text), destination.port,
                    "refused; from inside, this host's loopback ports are at 127.0.0.1");
    denials_add_ruling(relay->denials, &destination, ruling);
    return 0;
}

static void read_set(int netlink, const char *name, struct relay *relay)
{
    union {
        struct nlmsghdr header;
        char bytes[16 << 10];
    } buffer;
    struct nftnl_set *set = nftnl.set_alloc();
    struct nlmsghdr *request =
        nftnl.nlmsg_build_hdr(buffer.bytes, NFT_MSG_GETSETELEM, NFPROTO_INET, NLM_F_DUMP, 0);

    if (!set)
        out_of_memory();
    nftnl.set_set_str(set, NFTNL_SET_TABLE, BATCH_TABLE);
    nftnl.set_set_str(set, NFTNL_SET_NAME, name);
    nftnl.set_elems_nlmsg_build_payload(request, set);
    send(netlink, request, request->nlmsg_len, 0);
    for (ssize_t size; (size = recv(netlink, &buffer, sizeof buffer, MSG_DONTWAIT)) > 0;)
        for (const struct nlmsghdr *part = &buffer.header; NLMSG_OK(part, size);
             part = NLMSG_NEXT(part, size))
            if (part->nlmsg_type >= NLMSG_MIN_TYPE)
                nftnl.set_elems_nlmsg_parse(part, set);
    nftnl.set_elem_foreach(set, add_refusal, relay);
    nftnl.set_free(set);
}

void refusals_collect(int netlink, struct relay *relay)
{
    for (size_t i = 0; i < COUNT(refusal_sets); i++)
        read_set(netlink, refusal_sets[i], relay);
}
