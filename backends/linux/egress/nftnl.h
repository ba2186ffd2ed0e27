/*
 * libnftnl, loaded on first use. It needs libmnl, of which Debian has no static archive, and two
 * more shared libraries would slow every launch that has no use for them.
 */
#pragma once

#include <libnftnl/chain.h>
#include <libnftnl/common.h>
#include <libnftnl/expr.h>
#include <libnftnl/rule.h>
#include <libnftnl/set.h>
#include <libnftnl/table.h>

// clang-format off
#define NFTNL_FUNCTIONS(X) \
    X(batch_begin) X(batch_end) X(nlmsg_build_hdr) \
    X(table_alloc) X(table_free) X(table_set_str) X(table_nlmsg_build_payload) \
    X(chain_alloc) X(chain_free) X(chain_set_str) X(chain_set_u32) X(chain_nlmsg_build_payload) \
    X(rule_alloc) X(rule_free) X(rule_set_str) X(rule_add_expr) X(rule_nlmsg_build_payload) \
    X(expr_alloc) X(expr_set) X(expr_set_u8) X(expr_set_u32) X(expr_set_str) \
    X(set_alloc) X(set_free) X(set_set_str) X(set_set_u32) X(set_nlmsg_build_payload) \
    X(set_elems_nlmsg_build_payload) X(set_elems_nlmsg_parse) X(set_elem_foreach) X(set_elem_get)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define NFTNL_POINTER(name) __typeof__(nftnl_##name) *name;

extern struct nftnl {
    NFTNL_FUNCTIONS(NFTNL_POINTER)
} nftnl;

/* NULL, or why it cannot be loaded. */
const char *nftnl_load(void);
