#include "lib/rules.h"

#include <string.h>

static const struct verdict default_deny = {ACCESS_DENY, SOURCE_HOST, "the default"};

static int compare_claims(const void *first, const void *second)
{
    const struct claim *a = *(const struct claim *const *)first;
    const struct claim *b = *(const struct claim *const *)second;
    const int order = path_compare(a->at.path, b->at.path);

    return order ? order : (a > b) - (a < b);
}

static bool is_final(const struct verdict *verdict)
{
    return verdict->source == SOURCE_HIDE || verdict->source == SOURCE_LOCK;
}

/* The stricter wins a tie. */
static void contest(struct verdict *verdict, enum access access, const struct claim *claim)
{
    const struct verdict rival = {access, claim->source, claim->origin};

    if (access != ACCESS_UNSET && (verdict->access == ACCESS_UNSET || access < verdict->access ||
                                   (access == verdict->access && is_final(&rival))))
        *verdict = rival;
}

static bool opens_sockets(enum source source)
{
    return source == SOURCE_WORKSPACE || source == SOURCE_PATHS;
}

/* One rule from all the claims on one path, and the host's rule around it. */
static struct rule settle(const struct claim *const *claims, size_t count,
                          const struct rule *around)
{
    struct rule rule = {.at = claims[0]->at};
    struct verdict implied = {0}; /* allowing write allows read */
    bool named_socket = false;
    bool named_tree = around->sockets;

    for (size_t i = 0; i < count; i++) {
        const struct claim *claim = claims[i];
        if (claim->source == SOURCE_PRIVATE)
            continue;
        contest(&rule.read, claim->read, claim);
        contest(&rule.write, claim->read == ACCESS_DENY ? ACCESS_DENY : claim->write, claim);
        if (claim->write > implied.access)
            implied = (struct verdict){claim->write, claim->source, claim->origin};
        named_socket |= claim->source == SOURCE_SOCKETS;
        named_tree |= opens_sockets(claim->source) && claim->write == ACCESS_ALLOW;
    }
    if (rule.read.access == ACCESS_UNSET && implied.access > around->read.access)
        rule.read = implied;
    if (rule.read.access == ACCESS_UNSET || is_final(&around->read))
        rule.read = around->read;
    if (rule.write.access == ACCESS_UNSET || is_final(&around->write))
        rule.write = around->write;
    if (rule.write.access > rule.read.access)
        rule.write = rule.read;
    rule.sockets = (named_socket && rule_reads(&rule)) || (named_tree && rule_writes(&rule));
    return rule;
}

static bool adds_nothing(const struct rule *rule, const struct rule *around)
{
    if (rule_is_private(rule))
        return false;
    if (rule_is_private(around))
        return !rule_reads(rule);
    return rule->read.access == around->read.access && rule->write.access == around->write.access &&
           rule->sockets == around->sockets && !(rule->at.node == NODE_DEVICE && rule_reads(rule));
}

static struct rule with_private(struct rule rule, const struct claim *const *claims, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct claim *claim = claims[i];
        if (claim->source == SOURCE_PRIVATE)
            return (struct rule){.at = claim->at,
                                 .read = {claim->read, SOURCE_PRIVATE, claim->origin},
                                 .write = {claim->write, SOURCE_PRIVATE, claim->origin}};
    }
    return rule;
}

static size_t enclosing(const rule_list *rules, size_t index, const char *path)
{
    while (index > 0 && !path_within(path, rules->items[index].at.path))
        index = rules->items[index].parent;
    return index;
}

static void append(rule_list *rules, struct rule rule, bool always)
{
    if (strcmp(rule.at.path, "/") == 0) {
        rules->items[0] = rule;
        return;
    }
    rule.parent = enclosing(rules, rules->count - 1, rule.at.path);
    if (always || !adds_nothing(&rule, &rules->items[rule.parent]))
        LIST_ADD(rules, rule);
}

rule_list rules_build(const claim_list *claims)
{
    const struct rule root = {
        {.path = "/", .node = NODE_DIRECTORY}, default_deny, default_deny, false, 0};
    LIST(const struct claim *) sorted = {0};
    /* Inheritance runs through the host's rules alone: a private directory passes nothing on. */
    rule_list host = {0};
    rule_list rules = {0};

    LIST_RESERVE(&sorted, claims->count);
    LIST_RESERVE(&host, claims->count + 1);
    LIST_RESERVE(&rules, claims->count + 1);
    LIST_ADD(&host, root);
    LIST_ADD(&rules, root);
    LIST_EACH(claim, claims)
        LIST_ADD(&sorted, claim);
    LIST_SORT(&sorted, compare_claims);

    for (size_t first = 0, end = 0; first < sorted.count; first = end) {
        const char *path = sorted.items[first]->at.path;
        while (end < sorted.count && strcmp(sorted.items[end]->at.path, path) == 0)
            end++;
        const struct rule *around = &host.items[enclosing(&host, host.count - 1, path)];
        const struct rule rule = settle(sorted.items + first, end - first, around);
        append(&host, rule, true);
        append(&rules, with_private(rule, sorted.items + first, end - first), false);
    }
    return rules;
}

size_t rules_after(const rule_list *rules, const char *path)
{
    size_t low = 1;
    size_t high = rules->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (path_compare(rules->items[middle].at.path, path) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct rule *rules_decide(const rule_list *rules, const char *path)
{
    return &rules->items[enclosing(rules, rules_after(rules, path) - 1, path)];
}

bool rules_satisfy(const rule_list *rules, const struct claim *claim)
{
    const struct rule *rule = rules_decide(rules, claim->at.path);
    return rule->read.access >= claim->read && rule->write.access >= claim->write;
}
