/* Rows for what a profile opts into, and the guarantees that each defeats on this host. */
#pragma once

#include "backends/linux/plan.h"

void opt_ins_describe(struct report *report, const struct policy *policy, const struct plan *plan);
