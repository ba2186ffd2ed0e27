/*
 * Rules as Landlock rights. Landlock can only grant, and a grant covers a whole tree. So a tree
 * that holds a stricter rule is *split*: the right goes to that rule's siblings at each level, and
 * the directories on the way go without it. The broker serves what is missing there.
 */
#pragma once

#include "backends/linux/kernel.h"
#include "backends/linux/plan.h"

/* The rights that a kernel of this ABI can withhold. */
unsigned rights_handled(int abi);

/* What the rule allows. */
unsigned rights_of(const struct rule *rule);

/* What the trees around the rule must not be granted whole. */
unsigned rights_cut_by(const struct plan *plan, const struct rule *rule);

/* For each rule, the rights that stricter rules beneath it split. */
const unsigned *rights_split(const struct plan *plan);

/* Whether the rule takes away something that the host's tree around it allows. */
bool rule_is_carveout(const rule_list *rules, const struct rule *rule);

static inline bool rule_reaches_sockets(const struct rule *rule)
{
    return rule->sockets || rule_is_private(rule);
}

/* Whether the floor lacks reading in a directory where that will be missed. */
bool rule_splits_reading(const struct plan *plan, const struct rule *rule);
