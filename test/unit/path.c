#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "test/unit/support.h"

static size_t resolved_through_links;

static void resolves_like_realpath(void)
{
    static const char *const steps[] = {"/d",    "/d",  "/file", "/up",   "/absolute", "/chain",
                                        "/loop", "/..", "/.",    "/gone", "/dangling", "/"};
    const char *path = format("%s/d%s", caller.directory, random_text(steps, COUNT(steps), 1, 4));
    const struct resolution found = path_resolve(path);
    char expected[PATH_MAX];
    struct stat status;

    if (!realpath(path, expected)) {
        /* path_resolve goes on past an absent name or a file, to say where the path would be. */
        CHECK(errno != ELOOP || found.error == ELOOP, "%s: no loop was noticed", path);
        return;
    }
    CHECK(!found.error && strcmp(found.at.path, expected) == 0, "%s: %s (error %d), not %s", path,
          found.at.path, found.error, expected);
    CHECK(lstat(expected, &status) == 0 && found.at.inode == status.st_ino &&
              found.at.node == (S_ISDIR(status.st_mode) ? NODE_DIRECTORY : NODE_FILE),
          "%s: another file is described", path);
    resolved_through_links += found.links.count > 0;
}

static void resolution_agrees_with_realpath(void **state)
{
    static const char *const directories[] = {"d", "d/d"};

    make_directory("d/d/d");
    for (size_t i = 0; i < COUNT(directories); i++) {
        make_file(format("%s/file", directories[i]), "", 0);
        make_link(format("%s/up", directories[i]), "..");
        make_link(format("%s/absolute", directories[i]), in_scratch("d/d"));
        make_link(format("%s/chain", directories[i]), "absolute/../d/");
        make_link(format("%s/loop", directories[i]), "loop");
        make_link(format("%s/dangling", directories[i]), "gone");
    }
    for_seeds(3000, resolves_like_realpath);
    assert_true(resolved_through_links > 100);
}

static void an_absent_path_resolves_to_where_it_would_be(void **state)
{
    make_link("first", "second");
    make_link("second", "gone");

    const struct resolution found = path_resolve(in_scratch("first/a/../b"));
    assert_int_equal(found.error, ENOENT);
    assert_int_equal(found.at.node, NODE_ABSENT);
    assert_string_equal(found.at.path, in_scratch("gone/b"));
    assert_int_equal(found.links.count, 2);
    assert_string_equal(found.links.items[1].at.path, in_scratch("second"));
    assert_string_equal(found.links.items[1].target, "gone");
}

static void an_overlong_path_is_an_error(void **state)
{
    assert_int_equal(path_resolve(format("/%0*d", PATH_MAX, 0)).error, ENAMETOOLONG);
}

static void creation_follows_no_link(void **state)
{
    make_directory("real");
    make_link("link", "real");
    assert_false(path_create(in_scratch("link/a/b")));
    assert_int_equal(path_resolve(in_scratch("real/a")).error, ENOENT);
}

static void orders_trees(void)
{
    const char *a = random_path(2);
    const char *b = random_path(3);
    const char *c = random_path(3);
    const bool ascending = path_compare(a, b) < 0 && path_compare(b, c) < 0;

    CHECK((path_compare(a, b) == 0) == (strcmp(a, b) == 0), "equality of %s and %s", a, b);
    CHECK((path_compare(a, b) < 0) == (path_compare(b, a) > 0), "symmetry of %s and %s", a, b);
    CHECK(!ascending || path_compare(a, c) < 0, "transitivity of %s, %s and %s", a, b, c);
    CHECK(!path_within(b, a) || path_compare(a, b) <= 0, "%s comes before %s", b, a);
    CHECK(!ascending || !path_within(c, a) || path_within(b, a), "%s parts %s from %s", b, a, c);
}

static void a_directory_sorts_directly_before_its_contents(void **state)
{
    for_seeds(5000, orders_trees);
}

static void containment_goes_by_whole_names(void **state)
{
    assert_true(path_within("/a", "/a"));
    assert_true(path_within("/a/b", "/a"));
    assert_true(path_within("/a", "/"));
    assert_false(path_within("/ab", "/a"));
    assert_false(path_within("/", "/a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(resolution_agrees_with_realpath),
        SCRATCH_TEST(an_absent_path_resolves_to_where_it_would_be),
        SCRATCH_TEST(creation_follows_no_link),
        cmocka_unit_test(an_overlong_path_is_an_error),
        cmocka_unit_test(a_directory_sorts_directly_before_its_contents),
        cmocka_unit_test(containment_goes_by_whole_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
