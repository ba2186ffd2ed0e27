#include "backends/linux/egress/batch.h"

#include <errno.h>
#include <linux/netfilter.h>
#include <linux/netlink.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/memory.h"

enum { LARGEST_MESSAGE = 4096 };

static void *exists(void *object)
{
    if (!object)
        out_of_memory();
    return object;
}

static void advance(struct batch *batch, const struct nlmsghdr *message)
{
    batch->used += NLMSG_ALIGN(message->nlmsg_len);
}

static struct nlmsghdr *begin(struct batch *batch, uint16_t type)
{
    if (batch->used > sizeof batch->bytes - 2 * (size_t)LARGEST_MESSAGE)
        batch_send(batch, "nf_tables");
    if (!batch->used)
        advance(batch, nftnl.batch_begin(batch->bytes, 0));
    return nftnl.nlmsg_build_hdr(batch->bytes + batch->used, type, NFPROTO_INET,
                                 NLM_F_CREATE | NLM_F_APPEND, 0);
}

void batch_table(struct batch *batch)
{
    struct nftnl_table *table = exists(nftnl.table_alloc());
    struct nlmsghdr *message = begin(batch, NFT_MSG_NEWTABLE);

    nftnl.table_set_str(table, NFTNL_TABLE_NAME, BATCH_TABLE);
    nftnl.table_nlmsg_build_payload(message, table);
    nftnl.table_free(table);
    advance(batch, message);
}

void batch_set(struct batch *batch, const char *name, uint32_t key_size, uint32_t most)
{
    /* For nft(8) alone: an IPv4 or IPv6 address, concatenated with a port. */
    const uint32_t key_type = (key_size > 8 ? 8U : 7U) << 6 | 13U;
    struct nftnl_set *set = exists(nftnl.set_alloc());
    struct nlmsghdr *message = begin(batch, NFT_MSG_NEWSET);

    nftnl.set_set_str(set, NFTNL_SET_TABLE, BATCH_TABLE);
    nftnl.set_set_str(set, NFTNL_SET_NAME, name);
    nftnl.set_set_u32(set, NFTNL_SET_ID, key_size);
    nftnl.set_set_u32(set, NFTNL_SET_FLAGS, NFT_SET_EVAL);
    nftnl.set_set_u32(set, NFTNL_SET_KEY_TYPE, key_type);
    nftnl.set_set_u32(set, NFTNL_SET_KEY_LEN, key_size);
    nftnl.set_set_u32(set, NFTNL_SET_DESC_SIZE, most);
    nftnl.set_nlmsg_build_payload(message, set);
    nftnl.set_free(set);
    advance(batch, message);
}

void batch_chain(struct batch *batch, const char *name, int hook)
{
    struct nftnl_chain *chain = exists(nftnl.chain_alloc());
    struct nlmsghdr *message = begin(batch, NFT_MSG_NEWCHAIN);

    batch->chain = name;
    nftnl.chain_set_str(chain, NFTNL_CHAIN_TABLE, BATCH_TABLE);
    nftnl.chain_set_str(chain, NFTNL_CHAIN_NAME, name);
    if (hook >= 0) {
        nftnl.chain_set_u32(chain, NFTNL_CHAIN_HOOKNUM, (uint32_t)hook);
        nftnl.chain_set_u32(chain, NFTNL_CHAIN_PRIO, 0);
    }
    nftnl.chain_nlmsg_build_payload(message, chain);
    nftnl.chain_free(chain);
    advance(batch, message);
}

struct nftnl_expr *batch_add_expression(struct batch *batch, const char *name,
                                        const uint32_t *pairs, size_t count)
{
    struct nftnl_expr *expression = exists(nftnl.expr_alloc(name));

    if (!batch->rule)
        batch->rule = exists(nftnl.rule_alloc());
    for (size_t i = 0; i + 1 < count; i += 2)
        nftnl.expr_set_u32(expression, (uint16_t)pairs[i], pairs[i + 1]);
    nftnl.rule_add_expr(batch->rule, expression);
    return expression;
}

void batch_end_rule(struct batch *batch)
{
    struct nlmsghdr *message = begin(batch, NFT_MSG_NEWRULE);

    nftnl.rule_set_str(batch->rule, NFTNL_RULE_TABLE, BATCH_TABLE);
    nftnl.rule_set_str(batch->rule, NFTNL_RULE_CHAIN, batch->chain);
    nftnl.rule_nlmsg_build_payload(message, batch->rule);
    nftnl.rule_free(batch->rule);
    batch->rule = NULL;
    advance(batch, message);
}

/* Only failures are answered, and before send() returns. */
static int complaint(struct batch *batch)
{
    struct {
        struct nlmsghdr header;
        struct nlmsgerr body;
    } reply;

    if (send(batch->netlink, batch->bytes, batch->used, 0) < 0)
        return errno;
    if (recv(batch->netlink, &reply, sizeof reply, MSG_DONTWAIT) < 0)
        return errno == EAGAIN ? 0 : errno;
    return reply.body.error ? -reply.body.error : EPROTO;
}

void batch_send(struct batch *batch, const char *piece)
{
    advance(batch, nftnl.batch_end(batch->bytes + batch->used, 0));
    const int error = batch->failure ? 0 : complaint(batch);
    if (error)
        batch->failure = format("the kernel refuses nftables' %s (%s), so load or enable it", piece,
                                strerror(error));
    batch->used = 0;
}
