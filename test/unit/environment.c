#include "lib/environment.h"
#include "test/unit/support.h"

static char **environment_of(const char *env)
{
    static const char *const outside[] = {"PATH=/bin", "LC_TIME=C",    "TOKEN=secret", "NODE_A=1",
                                          "EMPTY=",    "RAW=${TOKEN}", "HOME=/real",   NULL};

    caller.environment = (char *const *)outside;
    return environment_finish(policy_of(format("{'env': %s}", env)), "backend", "/private", "/t");
}

static const char *expanded(const char *value)
{
    return variable_find(environment_of(format("{'set': {'V': '%s'}}", value)), "V");
}

static void only_the_usual_and_the_kept_variables_pass(void **state)
{
    char **environment = environment_of("{'keep': ['NODE_*']}");

    assert_string_equal(variable_find(environment, "PATH"), "/bin");
    assert_string_equal(variable_find(environment, "LC_TIME"), "C");
    assert_string_equal(variable_find(environment, "NODE_A"), "1");
    assert_string_equal(variable_find(environment, "SBX_BACKEND"), "backend");
    assert_null(variable_find(environment, "TOKEN"));
}

static void home_can_be_set_but_not_kept(void **state)
{
    assert_string_equal(variable_find(environment_of("{'keep': ['*']}"), "HOME"), "/private");
    assert_string_equal(variable_find(environment_of("{'set': {'HOME': '/h'}}"), "HOME"), "/h");
}

static void the_later_setting_wins_and_expands_the_callers_value(void **state)
{
    make_profile("base.json", "{'env': {'set': {'PATH': 'base'}}}");
    environment_of("{}");

    const struct policy *policy =
        policy_of("{'extends': ['base.json'], 'env': {'set': {'PATH': 'top:${PATH}'}}}");
    assert_string_equal(variable_find(environment_finish(policy, "b", NULL, NULL), "PATH"),
                        "top:/bin");
}

static void braced_names_expand_once(void **state)
{
    assert_string_equal(expanded("${WORKSPACE}/bin:${PATH}"), in_scratch("bin:/bin"));
    assert_string_equal(expanded("${HOME}"), caller.home);
    assert_string_equal(expanded("${EMPTY}"), "");
    assert_string_equal(expanded("${RAW}"), "${TOKEN}");
    assert_string_equal(expanded("$${PATH} $PATH $$ $"), "${PATH} $PATH $$ $");
}

static void a_setting_that_cannot_be_made_is_refused(void **state)
{
    assert_contains(refusal_of("{'env': {'set': {'V': '${NONE}'}}}"), "${NONE} is not set");
    assert_contains(refusal_of("{'env': {'set': {'V': '${HOME'}}}"), "no closing }");
    assert_contains(refusal_of("{'env': {'set': {'A=B': ''}}}"), "without '='");
    assert_contains(refusal_of("{'env': {'set': {'SBX_BACKEND': ''}}}"), "sbx alone");
    assert_contains(refusal_of(format("{'env': {'set': {'V': '%0200000d'}}}", 0)), "128 KiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_the_usual_and_the_kept_variables_pass),
        SCRATCH_TEST(home_can_be_set_but_not_kept),
        SCRATCH_TEST(the_later_setting_wins_and_expands_the_callers_value),
        SCRATCH_TEST(braced_names_expand_once),
        SCRATCH_TEST(a_setting_that_cannot_be_made_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
