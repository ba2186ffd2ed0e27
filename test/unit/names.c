#include "test/unit/support.h"

static const char *const items[] = {NULL, "read", "write", "min_level"};
static const struct names names = {"key", items, COUNT(items)};

static void lookup_ignores_case_and_separators_only(void **state)
{
    assert_int_equal(names_find(&names, "READ"), 1);
    assert_int_equal(names_find(&names, "Min-Level"), 3);
    assert_int_equal(names_find(&names, "rea"), -1);
    assert_int_equal(names_find(&names, ""), -1);
}

static void a_near_miss_gets_the_nearest_name(void **state)
{
    assert_string_equal(names_hint(&names, "raed"), "did you mean \"read\"?");
    assert_string_equal(names_hint(&names, "writ"), "did you mean \"write\"?");
    assert_string_equal(names_hint(&names, "max_level"), "did you mean \"min_level\"?");
}

static void anything_else_gets_the_whole_choice(void **state)
{
    const char *const misses[] = {"", "root", "network", format("%01000d", 0)};

    for (size_t i = 0; i < COUNT(misses); i++)
        assert_string_equal(names_hint(&names, misses[i]), "choose from: read, write, min_level");
}

static void a_long_list_is_cut_and_counted(void **state)
{
    const string_list list = {(const char *[]){"a", "b", "c"}, 3, 3};

    assert_string_equal(names_join(&list, 3), "a, b, c");
    assert_string_equal(names_join(&list, 1), "a and 2 more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookup_ignores_case_and_separators_only),
        cmocka_unit_test(a_near_miss_gets_the_nearest_name),
        cmocka_unit_test(anything_else_gets_the_whole_choice),
        cmocka_unit_test(a_long_list_is_cut_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
