/* The seccomp program: what is refused outright, and what goes to the broker. */
#pragma once

#include <linux/filter.h>

#include "backends/linux/plan.h"

/* All that a program depends on. */
struct filter_key {
    unsigned circumstances, duties;
    bool brokered;
};

/* Without `brokered`, the calls that only a broker could guard are refused. */
struct filter_key filter_key_for(const struct plan *plan, bool brokered);

bool filter_generate(struct filter_key key, struct sock_fprog *program);

/* The usual programs, generated at build time because libseccomp takes a tenth of a launch. */
struct precompiled {
    struct filter_key key;
    unsigned short length; /* 0 ends the table */
    unsigned start;        /* in precompiled_code */
};

extern const struct precompiled precompiled_filters[];
extern const struct sock_filter precompiled_code[];

static inline bool filter_keys_equal(struct filter_key a, struct filter_key b)
{
    return a.circumstances == b.circumstances && a.duties == b.duties && a.brokered == b.brokered;
}
