/* Writing nftables objects into netlink batches. All go into one table, of the inet family. */
#pragma once

#include <linux/netfilter/nf_tables.h>
#include <stdbool.h>

#include "backends/linux/egress/nftnl.h"

#define BATCH_TABLE "sbx"

struct batch {
    int netlink;
    const char *chain;       /* where rules go */
    struct nftnl_rule *rule; /* the one being written */
    const char *failure;
    size_t used;
    _Alignas(8) char bytes[96 << 10];
};

void batch_table(struct batch *batch);
void batch_set(struct batch *batch, const char *name, uint32_t key_size, uint32_t most);

/* Later rules go into it. With a negative hook, only `goto` leads there. */
void batch_chain(struct batch *batch, const char *name, int hook);

/* Adds an expression to the current rule, with pairs of attribute and value. */
#define batch_expression(batch, name, ...)                             \
    batch_add_expression(batch, name, (const uint32_t[]){__VA_ARGS__}, \
                         sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
struct nftnl_expr *batch_add_expression(struct batch *batch, const char *name,
                                        const uint32_t *pairs, size_t count);

void batch_end_rule(struct batch *batch);

/* Sends what has been written. The kernel's first complaint goes to `failure`, as `piece` missing.
 */
void batch_send(struct batch *batch, const char *piece);
