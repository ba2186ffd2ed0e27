/* What every command gets on Linux, and what none does. */
#pragma once

#include "lib/policy.h"

/* Adds the system's claims to the policy's. */
bool baseline_declare(claim_list *claims, const struct caller *caller, struct error *error);
