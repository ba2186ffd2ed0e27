/* Path precedence, against a model that has no table and no order. */
#include <string.h>

#include "test/unit/support.h"

struct answer {
    enum access read, write;
    bool hidden, locked;
};

static enum access stricter(enum access a, enum access b)
{
    return !a ? b : !b ? a : a < b ? a : b;
}

static struct answer model(const claim_list *claims, const char *path)
{
    struct answer answer = {.read = ACCESS_DENY, .write = ACCESS_DENY};
    enum access read = ACCESS_UNSET;
    enum access write = ACCESS_UNSET;

    if (strcmp(path, "/") != 0)
        answer = model(claims, path_parent(path));
    LIST_EACH(claim, claims) {
        if (strcmp(claim->at.path, path) != 0)
            continue;
        read = stricter(read, claim->read);
        write = stricter(write, claim->write);
        if (claim->write == ACCESS_ALLOW)
            answer.read = ACCESS_ALLOW;
        answer.hidden |= claim->source == SOURCE_HIDE;
        answer.locked |= claim->source == SOURCE_LOCK;
    }
    answer.read = answer.hidden ? ACCESS_DENY : read ? read : answer.read;
    answer.write = answer.locked ? ACCESS_DENY : write ? write : answer.write;
    answer.write = stricter(answer.write, answer.read);
    return answer;
}

static void compare(const claim_list *claims, const rule_list *rules, const char *path)
{
    const struct rule *rule = rules_decide(rules, path);
    const struct answer expected = model(claims, path);

    CHECK(rule->read.access == expected.read && rule->write.access == expected.write,
          "%s: read %d and write %d, but the model says %d and %d", path, rule->read.access,
          rule->write.access, expected.read, expected.write);
}

static void agrees_with_model(void)
{
    const claim_list claims = random_claims();
    const rule_list rules = rules_build(&claims);

    LIST_EACH(claim, &claims) {
        compare(&claims, &rules, claim->at.path);
        compare(&claims, &rules, path_join(claim->at.path, "z"));
        compare(&claims, &rules, random_path(5));
    }
    compare(&claims, &rules, "/");
}

static void decisions_follow_the_precedence_rules(void **state)
{
    for_seeds(5000, agrees_with_model);
}

static void is_well_formed(void)
{
    const claim_list claims = random_claims();
    const rule_list rules = rules_build(&claims);

    CHECK(strcmp(rules.items[0].at.path, "/") == 0, "the first rule is not the root");
    for (size_t i = 1; i < rules.count; i++) {
        const struct rule *rule = &rules.items[i];
        const struct rule *around = rules_decide(&rules, path_parent(rule->at.path));
        CHECK(path_compare(rule[-1].at.path, rule->at.path) < 0, "%s: misplaced", rule->at.path);
        CHECK(around == &rules.items[rule->parent], "%s: wrong parent", rule->at.path);
        CHECK(rule->read.access != around->read.access ||
                  rule->write.access != around->write.access || rule->sockets != around->sockets,
              "%s repeats the rule around it", rule->at.path);
    }
}

static void the_table_is_sorted_linked_and_minimal(void **state)
{
    for_seeds(2000, is_well_formed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decisions_follow_the_precedence_rules),
        cmocka_unit_test(the_table_is_sorted_linked_and_minimal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
