/* A Landlock grant covers a whole tree, so it must leave out what any rule in there denies. */
#include "backends/linux/rights.h"
#include "test/unit/support.h"

enum { RIGHTS_TO_CHANGE = RIGHT_WRITE | RIGHT_MAKE | RIGHT_REMOVE };

/* What only Landlock can withhold from the rule: rung 1 has mounts for all that exists. */
static unsigned forbidden(enum rung rung, const struct rule *rule)
{
    const enum node node = rule->at.node;

    if (rung == RUNG_1)
        return node == NODE_ABSENT && !rule_writes(rule) ? RIGHT_MAKE : 0U;
    const bool listable = node != NODE_FILE && rule->read.source != SOURCE_BASELINE;
    return (rule_reads(rule) ? 0U : RIGHT_READ | (listable ? RIGHT_LIST : 0U)) |
           (rule_writes(rule) ? 0U : RIGHTS_TO_CHANGE) | (rule->sockets ? 0U : RIGHT_SOCKET);
}

static struct plan random_plan(void)
{
    static const enum node nodes[] = {NODE_DIRECTORY, NODE_FILE, NODE_ABSENT};
    const claim_list claims = random_claims();
    struct plan plan = {.rules = rules_build(&claims)};

    plan.rung = random_below(2) ? RUNG_1 : RUNG_2;
    plan.abi = 1 + (int)random_below(ABI_UNIX_PATHS);
    LIST_EACH(rule, &plan.rules)
        rule->at.node = PICK(nodes);
    return plan;
}

static void grants_no_more(void)
{
    const struct plan plan = random_plan();
    const unsigned *split = rights_split(&plan);

    LIST_EACH(tree, &plan.rules) {
        const unsigned withheld = split[tree - plan.rules.items];
        const unsigned whole = rights_of(tree) & ~withheld & rights_handled(plan.abi);
        unsigned denied_beneath = 0;
        LIST_EACH(rule, &plan.rules) {
            if (!path_within(rule->at.path, tree->at.path))
                continue;
            CHECK(!(whole & forbidden(plan.rung, rule)), "rung %d: %s gives %#x to %s", plan.rung,
                  tree->at.path, whole & forbidden(plan.rung, rule), rule->at.path);
            denied_beneath |= rights_of(tree) & ~rights_of(rule);
        }
        CHECK(!(withheld & ~denied_beneath), "%s is split for nothing", tree->at.path);
    }
}

static void a_tree_is_granted_no_more_than_the_rules_in_it(void **state)
{
    for_seeds(5000, grants_no_more);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_granted_no_more_than_the_rules_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
