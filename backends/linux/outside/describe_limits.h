/* The report's rows for "limits". */
#pragma once

#include "backends/linux/cgroup/cgroup.h"
#include "backends/linux/plan.h"

/* `cgroup` is NULL if the limits need none. */
void describe_limits(struct report *report, const struct plan *plan, const struct cgroup *cgroup);
