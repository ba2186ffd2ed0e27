#include "backends/linux/egress/ruleset.h"

#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <string.h>

#include <linux/netfilter.h>

#include "backends/linux/egress/batch.h"
#include "backends/linux/egress/sockets.h"

enum { RELAY_MARK = 1, PORT_OFFSET = 2, FLAGS_OFFSET = 13 };

/* Chains that a rule can end in. */
static const char to_relay[] = "relay", to_refusal[] = "refusal";
const char *const refusal_sets[2] = {"refused4", "refused6"};

static uint32_t address_size(bool ipv6)
{
    return ipv6 ? 16 : 4;
}

static void load(struct batch *batch, uint32_t base, uint32_t offset, uint32_t size, uint32_t into)
{
    batch_expression(batch, "payload", NFTNL_EXPR_PAYLOAD_BASE, base, NFTNL_EXPR_PAYLOAD_OFFSET,
                     offset, NFTNL_EXPR_PAYLOAD_LEN, size, NFTNL_EXPR_PAYLOAD_DREG, into);
}

static void compare(struct batch *batch, enum nft_cmp_ops operation, const void *value,
                    uint32_t size)
{
    nftnl.expr_set(batch_expression(batch, "cmp", NFTNL_EXPR_CMP_SREG, NFT_REG_1, NFTNL_EXPR_CMP_OP,
                                    operation),
                   NFTNL_EXPR_CMP_DATA, value, size);
}

static void mask(struct batch *batch, const void *bits, uint32_t size)
{
    struct nftnl_expr *expression =
        batch_expression(batch, "bitwise", NFTNL_EXPR_BITWISE_SREG, NFT_REG_1,
                         NFTNL_EXPR_BITWISE_DREG, NFT_REG_1, NFTNL_EXPR_BITWISE_LEN, size);

    nftnl.expr_set(expression, NFTNL_EXPR_BITWISE_MASK, bits, size);
    nftnl.expr_set(expression, NFTNL_EXPR_BITWISE_XOR, (uint8_t[16]){0}, size);
}

static void set_register(struct batch *batch, const void *value, uint32_t size)
{
    nftnl.expr_set(batch_expression(batch, "immediate", NFTNL_EXPR_IMM_DREG, NFT_REG_1),
                   NFTNL_EXPR_IMM_DATA, value, size);
}

static void if_meta(struct batch *batch, enum nft_meta_keys key, const void *value, uint32_t size)
{
    batch_expression(batch, "meta", NFTNL_EXPR_META_KEY, key, NFTNL_EXPR_META_DREG, NFT_REG_1);
    compare(batch, NFT_CMP_EQ, value, size);
}

static void if_protocol(struct batch *batch, uint8_t protocol)
{
    if_meta(batch, NFT_META_L4PROTO, &protocol, 1);
}

static void if_port(struct batch *batch, uint16_t port)
{
    load(batch, NFT_PAYLOAD_TRANSPORT_HEADER, PORT_OFFSET, sizeof port, NFT_REG_1);
    compare(batch, NFT_CMP_EQ, &(uint16_t){htons(port)}, sizeof port);
}

static void load_destination(struct batch *batch, bool ipv6)
{
    if_meta(batch, NFT_META_NFPROTO, &(uint8_t){ipv6 ? NFPROTO_IPV6 : NFPROTO_IPV4}, 1);
    load(batch, NFT_PAYLOAD_NETWORK_HEADER,
         ipv6 ? offsetof(struct ip6_hdr, ip6_dst) : offsetof(struct iphdr, daddr),
         address_size(ipv6), NFT_REG_1);
}

static void if_destination(struct batch *batch, const struct prefix *prefix)
{
    const bool ipv6 = !address_is_ipv4(&prefix->address);
    const size_t offset = ipv6 ? 0 : IPV4_OFFSET;
    uint8_t bits[16] = {0};

    for (unsigned i = 0; i < prefix->bits; i++)
        bits[i / 8] |= (uint8_t)(0x80U >> i % 8);
    load_destination(batch, ipv6);
    if (prefix->bits < 128)
        mask(batch, bits + offset, address_size(ipv6));
    compare(batch, NFT_CMP_EQ, prefix->address.bytes + offset, address_size(ipv6));
}

/* Ends the rule by going to a chain, or with NULL by accepting. */
static void then(struct batch *batch, const char *chain)
{
    struct nftnl_expr *verdict =
        batch_expression(batch, "immediate", NFTNL_EXPR_IMM_DREG, NFT_REG_VERDICT,
                         NFTNL_EXPR_IMM_VERDICT, (uint32_t)(chain ? NFT_GOTO : NF_ACCEPT));

    if (chain)
        nftnl.expr_set_str(verdict, NFTNL_EXPR_IMM_CHAIN, chain);
    batch_end_rule(batch);
}

static void write_refusal(struct batch *batch)
{
    batch_chain(batch, to_refusal, -1);
    for (int ipv6 = 0; ipv6 < 2; ipv6++) {
        batch_set(batch, refusal_sets[ipv6], address_size(ipv6) + PADDED_PORT, MOST_DENIALS + 1);
        if_protocol(batch, IPPROTO_TCP);
        load_destination(batch, ipv6);
        load(batch, NFT_PAYLOAD_TRANSPORT_HEADER, PORT_OFFSET, 2,
             NFT_REG32_00 + address_size(ipv6) / 4);
        nftnl.expr_set_str(batch_expression(batch, "dynset", NFTNL_EXPR_DYNSET_SREG_KEY, NFT_REG_1,
                                            NFTNL_EXPR_DYNSET_OP, NFT_DYNSET_OP_ADD),
                           NFTNL_EXPR_DYNSET_SET_NAME, refusal_sets[ipv6]);
        batch_end_rule(batch);
    }
    if_protocol(batch, IPPROTO_TCP);
    batch_expression(batch, "reject", NFTNL_EXPR_REJECT_TYPE, NFT_REJECT_TCP_RST);
    batch_end_rule(batch);
    /* Dropped on its way out, a datagram fails its send with EPERM. */
    batch_expression(batch, "immediate", NFTNL_EXPR_IMM_DREG, NFT_REG_VERDICT,
                     NFTNL_EXPR_IMM_VERDICT, NF_DROP);
    batch_end_rule(batch);
}

/* tproxy works only on the way in, so the way out marks what it is to take. */
static void write_hand_off(struct batch *batch)
{
    batch_chain(batch, to_relay, -1);
    if_protocol(batch, IPPROTO_TCP);
    set_register(batch, &(uint32_t){RELAY_MARK}, sizeof(uint32_t));
    batch_expression(batch, "meta", NFTNL_EXPR_META_KEY, NFT_META_MARK, NFTNL_EXPR_META_SREG,
                     NFT_REG_1);
    then(batch, NULL);
    then(batch, to_refusal);

    batch_chain(batch, "prerouting", NF_INET_PRE_ROUTING);
    if_meta(batch, NFT_META_MARK, &(uint32_t){RELAY_MARK}, sizeof(uint32_t));
    if_protocol(batch, IPPROTO_TCP);
    set_register(batch, &(uint16_t){htons(DNS_PORT)}, sizeof(uint16_t));
    batch_expression(batch, "tproxy", NFTNL_EXPR_TPROXY_FAMILY, NFPROTO_UNSPEC,
                     NFTNL_EXPR_TPROXY_REG_PORT, NFT_REG_1);
    batch_end_rule(batch);
}

static void for_class(struct batch *batch, enum address_class class, const char *chain)
{
    for (size_t i = 0; i < address_range_count; i++) {
        if (address_ranges[i].class == class) {
            if_destination(batch, &address_ranges[i].prefix);
            then(batch, chain);
        }
    }
}

static void relay_ports(struct batch *batch, const port_list *ports)
{
    LIST_EACH(port, ports) {
        if_port(batch, *port);
        then(batch, to_relay);
    }
}

/* The namespace's own loopback, but for the ports that lead to the host's. */
static void write_local(struct batch *batch, const struct network *network)
{
    batch_chain(batch, "local", -1);
    LIST_EACH(port, &network->loopback) {
        if_protocol(batch, IPPROTO_TCP);
        if_port(batch, *port);
        then(batch, to_relay);
    }
    then(batch, NULL);
}

/* Which name stands behind a synthetic address is for the relay to know. */
static void write_named(struct batch *batch, const struct network *network)
{
    port_list ports = {0};

    LIST_EACH(target, &network->targets)
        LIST_ADD(&ports, target->port);
    ports_sort(&ports);
    batch_chain(batch, "named", -1);
    relay_ports(batch, &ports);
    relay_ports(batch, &network->ports);
    then(batch, to_refusal);
}

static void write_output(struct batch *batch, const struct network *network)
{
    batch_chain(batch, "output", NF_INET_LOCAL_OUT);
    /* First, as it is nearly every packet: all of TCP but the opening of a connection. */
    if_protocol(batch, IPPROTO_TCP);
    load(batch, NFT_PAYLOAD_TRANSPORT_HEADER, FLAGS_OFFSET, 1, NFT_REG_1);
    mask(batch, &(uint8_t){TH_SYN | TH_ACK}, 1);
    compare(batch, NFT_CMP_NEQ, &(uint8_t){TH_SYN}, 1);
    then(batch, NULL);
    if_port(batch, DNS_PORT);
    then(batch, NULL);

    for_class(batch, CLASS_LOOPBACK, "local");
    for (int ipv6 = 0; ipv6 < 2; ipv6++) {
        if_destination(batch, &(struct prefix){synthetic_address(OWN_NUMBER, ipv6), 128});
        then(batch, NULL);
        if_destination(batch, &synthetic_ranges[ipv6]);
        then(batch, "named");
    }
    /* Without these two, the last rule refuses every other address anyway. */
    if (network->ports.count || network->addresses.count) {
        for_class(batch, CLASS_METADATA, to_refusal);
        for_class(batch, CLASS_RESERVED, to_refusal);
    }
    LIST_EACH(endpoint, &network->addresses) {
        if_port(batch, endpoint->port);
        if_destination(batch, &endpoint->prefix);
        then(batch, to_relay);
    }
    if (network->ports.count && !network->private_ranges)
        for_class(batch, CLASS_PRIVATE, to_refusal);
    relay_ports(batch, &network->ports);
    then(batch, to_refusal);
}

static const char *install(struct batch *batch, const struct network *network, bool piece_by_piece)
{
    static const struct {
        void (*write)(struct batch *batch);
        const char *piece;
    } steps[] = {{batch_table, "inet family (nf_tables)"},
                 {write_refusal, "reject expression (nft_reject_inet)"},
                 {write_hand_off, "tproxy expression (nft_tproxy)"}};

    for (size_t i = 0; i < COUNT(steps); i++) {
        steps[i].write(batch);
        if (piece_by_piece)
            batch_send(batch, steps[i].piece);
    }
    write_local(batch, network);
    write_named(batch, network);
    write_output(batch, network);
    batch_send(batch, "rules (nf_tables)");
    return batch->failure;
}

const char *ruleset_install(int netlink, const struct network *network)
{
    struct batch *batch = allocate(1, sizeof *batch);
    char discarded[256];

    batch->netlink = netlink;
    const char *failure = install(batch, network, false);
    if (!failure)
        return NULL;
    /* Once more, only to learn which piece it is. */
    while (recv(netlink, discarded, sizeof discarded, MSG_DONTWAIT) >= 0)
        continue;
    batch->failure = NULL;
    return install(batch, network, true) ? batch->failure : failure;
}
