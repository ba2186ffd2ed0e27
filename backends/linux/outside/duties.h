/* What a plan needs the broker for. */
#pragma once

#include "backends/linux/plan.h"

struct needs {
    unsigned split; /* the rights that some tree lacks in the floor */
    bool reads;     /* reading is split where it will be missed */
    bool metadata;  /* some metadata is not behind a read-only mount */
};

/* From the plan's rules and descriptors. */
struct needs duties_needs(const struct plan *plan);

/* Bits of enum duty. */
unsigned duties_for(const struct plan *plan, struct needs needs);
