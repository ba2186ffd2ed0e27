/* Where the run's own directories go, and the symlinks that make granted paths appear in them. */
#pragma once

#include "backends/linux/plan.h"

struct private_places {
    const char *home, *temporary;
};

/* Adds their claims, and fills plan->scratch and plan->links. */
struct private_places private_declare(struct plan *plan, const struct policy *policy,
                                      claim_list *claims);
