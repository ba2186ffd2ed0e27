#include <string.h>

#include "test/unit/support.h"

static const char *fingerprint_of(const char *json)
{
    return policy_fingerprint(policy_of(json));
}

static void spelling_does_not_change_it(void **state)
{
    static const char *const pairs[][2] = {
        {"{}", "\xef\xbb\xbf{'version': 1,\r\n'description': 'words'}"},
        {"{}", "{'network': 'deny', 'command': 'allow', 'host': {'read': 'deny'}}"},
        {"{'network': 'allow', 'home': 'real'}",
         "{'home': 'REAL', 'network': {'access': 'Allow'}}"},
        {"{'network': 'allow'}", "{'extends': ['base.json']}"},
        {"{'hide': ['*.a', '*.b']}", "{'hide': ['./*.b', '${WORKSPACE}/*.a', '*.a']}"},
        {"{'env': {'set': {'A': '1', 'B': '2'}}}", "{'env': {'set': {'B': '2', 'A': '1'}}}"},
        {"{'paths': [{'path': 'home/a', 'write': 'allow'}]}",
         "{'paths': [{'path': '~/a/../a/', 'read': 'allow', 'write': 'allow'}]}"},
        {"{'paths': [{'path': 'home', 'read': 'allow'}]}",
         "{'paths': [{'path': 'home/a', 'read': 'allow'}, {'path': '~', 'read': 'allow'}]}"},
    };

    make_directory("home/a");
    make_profile("base.json", "{'network': 'allow'}");
    for (size_t i = 0; i < COUNT(pairs); i++)
        CHECK(strcmp(fingerprint_of(pairs[i][0]), fingerprint_of(pairs[i][1])) == 0,
              "%s differs from %s", pairs[i][0], pairs[i][1]);
}

static void what_a_glob_matches_today_does_not_change_it(void **state)
{
    static const char json[] = "{'host': {'read': 'allow'}, 'hide': ['*.key']}";
    const char *before = fingerprint_of(json);

    make_file("a.key", "", 0);
    assert_int_equal(policy_of(json)->hidden, 1);
    assert_string_equal(fingerprint_of(json), before);
}

static void every_change_of_meaning_changes_it(void **state)
{
    static const char *const profiles[] = {
        "{}",
        "{'workspace': {'root': 'a'}}",
        "{'host': {'read': 'allow'}}",
        "{'host': {'write': 'allow'}}",
        "{'paths': [{'path': 'a', 'read': 'allow'}]}",
        "{'paths': [{'path': 'a', 'read': 'gated'}]}",
        "{'paths': [{'path': 'a', 'write': 'allow'}]}",
        "{'paths': [{'path': 'a/b', 'write': 'allow'}]}",
        "{'devices': ['/dev/null']}",
        "{'hide': ['*a']}",
        "{'hide': ['a']}",
        "{'hide': ['**/a']}",
        "{'git': 'read'}",
        "{'git': 'commit'}",
        "{'network': 'allow'}",
        "{'command': 'deny'}",
        "{'home': 'real'}",
        "{'env': {'keep': ['AB']}}",
        "{'env': {'keep': ['A', 'B']}}",
        "{'env': {'set': {'A': 'B'}}}",
        "{'env': {'set': {'A': 'C'}}}",
        "{'syscalls': {'allow': ['perf']}}",
        "{'syscalls': {'allow': ['io-uring']}}",
        "{'require': ['address-network']}",
        "{'min_level': 'full'}",
    };
    const char *seen[COUNT(profiles)];

    make_directory("a/b");
    for (size_t i = 0; i < COUNT(profiles); i++) {
        seen[i] = fingerprint_of(profiles[i]);
        assert_int_equal(strlen(seen[i]), strlen("sha256:") + 64);
        for (size_t j = 0; j < i; j++)
            CHECK(strcmp(seen[i], seen[j]) != 0, "%s equals %s", profiles[i], profiles[j]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(spelling_does_not_change_it),
        SCRATCH_TEST(what_a_glob_matches_today_does_not_change_it),
        SCRATCH_TEST(every_change_of_meaning_changes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
