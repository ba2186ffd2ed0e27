/* Inherited descriptors: each must give the access that it was opened with, and no more. */
#pragma once

#include "backends/linux/plan.h"

/* Fills plan->descriptors and the terminal's state. Needs plan->rules. */
bool descriptors_inspect(struct plan *plan, const descriptor_list *kept, struct error *error);
