/* The one walk for all globs, against matching every path with every pattern. */
#include <string.h>

#include "test/unit/support.h"

/* Both are empty or start with '/'. A set in brackets lists its bytes. */
static bool matches(const char *glob, const char *path)
{
    const bool in_name = *path && *path != '/';

    if (starts_with(glob, "/**") && (glob[3] == '/' || !glob[3]))
        return !in_name && (matches(glob + 3, path) ||
                            (*path && matches(glob, path + 1 + strcspn(path + 1, "/"))));
    switch (*glob) {
    case '\0':
        return !in_name; /* what lies beneath a match is hidden too */
    case '*':
        return matches(glob + 1, path) || (in_name && matches(glob, path + 1));
    case '?':
        return in_name && matches(glob + 1, path + 1);
    case '[':
        return in_name && memchr(glob + 1, *path, strcspn(glob + 1, "]")) &&
               matches(glob + strcspn(glob, "]") + 1, path + 1);
    default:
        return *glob == *path && matches(glob + 1, path + 1);
    }
}

static void grow(string_list *paths, const char *directory, int depth)
{
    static const char *const names[] = {"a", "a-b", "a.b", "ab", ".b", "b"};

    make_directory(format("ws%s", directory));
    LIST_ADD(paths, directory);
    for (size_t i = 0; depth > 0 && i < COUNT(names); i++) {
        const char *path = format("%s/%s", directory, names[i]);
        const size_t kind = random_below(3);
        if (kind == 0) {
            grow(paths, path, depth - 1);
        } else if (kind == 1) {
            make_file(format("ws%s", path), "", 0);
            LIST_ADD(paths, path);
        }
    }
}

static const struct policy *hiding(const char *list)
{
    return policy_of(format("{'workspace': {'root': 'ws', 'write': 'allow'}, 'hide': [%s]}", list));
}

static const struct rule *decide(const struct policy *policy, const char *name)
{
    const rule_list rules = rules_build(&policy->claims);
    return rules_decide(&rules, in_scratch(name));
}

static void compare(const string_list *paths)
{
    static const char *const segments[] = {"/**",  "/**",  "/**", "/*",   "/a",
                                           "/ab",  "/a.b", "/a*", "/*.b", "/a[-.]b",
                                           "/a?b", "/?",   "/?b", "/*b",  "/.*"};
    string_list globs = {0};
    string_list quoted = {0};

    for (size_t left = 1 + random_below(3); left > 0; left--) {
        const char *glob = random_text(segments, COUNT(segments), 1, 4);
        LIST_ADD(&globs, glob);
        LIST_ADD(&quoted, format("'%s'", glob + 1));
    }
    const char *list = names_join(&quoted, SIZE_MAX);
    const struct policy *policy = hiding(list);
    LIST_EACH(path, paths) {
        const struct rule *rule = decide(policy, format("ws%s", *path));
        bool hidden = false;
        LIST_EACH(glob, &globs)
            hidden |= matches(*glob, *path);
        CHECK(rule_reads(rule) != hidden && rule_writes(rule) != hidden, "%s should %s ws%s", list,
              hidden ? "hide" : "leave", *path);
    }
}

static void agrees_with_matcher(void)
{
    string_list paths = {0};

    scratch_empty();
    grow(&paths, "", 4);
    for (int i = 0; i < 12; i++)
        compare(&paths);
}

static void globs_hide_what_they_match_and_nothing_else(void **state)
{
    for_seeds(40, agrees_with_matcher);
}

static void a_matching_link_hides_its_target_and_cannot_be_replaced(void **state)
{
    make_directory("ws/secret");
    make_link("ws/a.key", "secret");
    assert_true(rule_reads(decide(hiding(""), "ws/secret")));
    assert_false(rule_reads(decide(hiding("'*.key'"), "ws/secret")));
    assert_false(rule_writes(decide(hiding("'*.key'"), "ws/a.key")));
}

static void any_depth_does_not_follow_links(void **state)
{
    make_directory("ws/a.key");
    make_directory("outside/b.key");
    make_link("ws/loop", ".");
    make_link("ws/out", "../outside");
    assert_int_equal(hiding("'**/*.key'")->hidden, 1);
}

static void syntax_that_would_silently_hide_nothing_is_refused(void **state)
{
    assert_contains(refusal_of("{'hide': ['!a']}"), "negated");
    assert_contains(refusal_of("{'hide': ['*.{pem,key}']}"), "not expanded");
    assert_contains(refusal_of("{'hide': ['*/../a']}"), "cannot follow a wildcard");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(globs_hide_what_they_match_and_nothing_else),
        SCRATCH_TEST(a_matching_link_hides_its_target_and_cannot_be_replaced),
        SCRATCH_TEST(any_depth_does_not_follow_links),
        SCRATCH_TEST(syntax_that_would_silently_hide_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
