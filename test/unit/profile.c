/* Merging. */
#include "test/unit/support.h"

static const struct profile *merged(const char *base, const char *keys)
{
    make_profile("base.json", base);
    return profile_of(format("{%s, 'extends': ['base.json']}", keys));
}

static void scalars_override_and_objects_merge_by_key(void **state)
{
    const struct profile *profile =
        merged("{'git': 'commit', 'network': 'allow', 'workspace': {'root': 'a', 'read': 'allow'}}",
               "'network': {'access': 'DENY'}, 'workspace': {'write': 'deny'}");

    assert_int_equal(profile->git, GIT_COMMIT);
    assert_int_equal(profile->network.access, ACCESS_DENY);
    assert_string_equal(profile->workspace.path.text, "a");
    assert_int_equal(profile->workspace.read, ACCESS_ALLOW);
    assert_int_equal(profile->workspace.write, ACCESS_DENY);
}

static void naming_one_axis_moves_the_inherited_other(void **state)
{
    assert_int_equal(merged("{'host': {'write': 'allow'}}", "'host': {'read': 'deny'}")->host.write,
                     ACCESS_DENY);
    assert_int_equal(merged("{'host': {'read': 'deny'}}", "'host': {'write': 'allow'}")->host.read,
                     ACCESS_ALLOW);
    assert_contains(refusal_of("{'host': {'read': 'deny', 'write': 'allow'}}"), "wider than read");
}

static void lists_append_and_remember_their_file(void **state)
{
    const entry_list hide = merged("{'hide': ['a']}", "'hide': ['b']")->hide;

    assert_int_equal(hide.count, 2);
    assert_string_equal(hide.items[0].text, "a");
    assert_contains(hide.items[0].origin, "base.json: hide[0]");
    assert_string_equal(hide.items[1].origin, "p.json: hide[0]");
}

static void an_empty_list_clears_allowances_but_no_restriction(void **state)
{
    static const char base[] =
        "{'sockets': ['s'], 'devices': ['d'], 'env': {'keep': ['K']}, 'hide': ['h'],"
        " 'syscalls': {'allow': ['perf']}, 'paths': [{'path': 'p', 'read': 'deny'}],"
        " 'require': ['address-network']}";
    const struct profile *kept = merged(base, "'version': 1");
    const struct profile *cleared =
        merged(base, "'sockets': [], 'devices': [], 'env': {'keep': []}, 'hide': [],"
                     "'syscalls': {'allow': []}, 'paths': [], 'require': []");

    assert_true(kept->sockets.count && kept->devices.count && kept->keep.count && kept->syscalls);
    assert_false(cleared->sockets.count || cleared->devices.count || cleared->keep.count ||
                 cleared->syscalls);
    assert_true(cleared->hide.count && cleared->paths.count && cleared->require);
}

static void a_shared_base_does_not_undo_a_profile_built_on_it(void **state)
{
    make_profile("base.json", "{'network': 'allow'}");
    make_profile("left.json", "{'extends': ['base.json'], 'network': 'deny'}");
    make_profile("right.json", "{'extends': ['./base.json']}");
    assert_int_equal(profile_of("{'extends': ['left.json', 'right.json']}")->network.access,
                     ACCESS_DENY);
}

static void extends_is_relative_to_its_file(void **state)
{
    make_directory("team");
    make_profile("base.json", "{'git': 'read'}");
    make_profile("team/base.json", "{'git': 'commit'}");
    make_profile("team/top.json", "{'extends': ['./base.json']}");
    assert_int_equal(profile_of("{'extends': ['team/top.json']}")->git, GIT_COMMIT);
}

static void a_cycle_is_refused_however_it_is_spelled(void **state)
{
    make_link("alias.json", "p.json");
    assert_contains(refusal_of("{'extends': ['alias.json']}"), "a cycle");
}

static void extends_goes_sixteen_levels_deep(void **state)
{
    make_profile("1.json", "{'git': 'commit'}");
    for (int level = 2; level <= 17; level++)
        make_profile(format("%d.json", level), format("{'extends': ['%d.json']}", level - 1));
    assert_int_equal(profile_of("{'extends': ['16.json']}")->git, GIT_COMMIT);
    assert_contains(refusal_of("{'extends': ['17.json']}"), "more than 16 levels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(scalars_override_and_objects_merge_by_key),
        SCRATCH_TEST(naming_one_axis_moves_the_inherited_other),
        SCRATCH_TEST(lists_append_and_remember_their_file),
        SCRATCH_TEST(an_empty_list_clears_allowances_but_no_restriction),
        SCRATCH_TEST(a_shared_base_does_not_undo_a_profile_built_on_it),
        SCRATCH_TEST(extends_is_relative_to_its_file),
        SCRATCH_TEST(a_cycle_is_refused_however_it_is_spelled),
        SCRATCH_TEST(extends_goes_sixteen_levels_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
