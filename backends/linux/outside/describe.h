/* The report of a Linux rung, written from what stage 2 says it installed. */
#pragma once

#include "backends/linux/egress/egress.h"
#include "backends/linux/plan.h"

/* `installed` holds bits of enum mechanism. */
void describe(struct executor *executor, const struct plan *plan, unsigned installed,
              const struct egress *egress);
