/* The report's rows for the network. */
#pragma once

#include "backends/linux/egress/egress.h"
#include "backends/linux/plan.h"

/* `egress` is NULL unless rung 1 filters the network. */
void describe_network(struct report *report, const struct network *network, const struct plan *plan,
                      unsigned installed, const struct egress *egress);
