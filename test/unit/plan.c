#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backends/linux/plan.h"
#include "test/unit/support.h"

/* Some are long enough to make the archive grow. */
static char **random_strings(void)
{
    static const int lengths[] = {0, 1, 15, 16, 17, 40000};
    const size_t count = random_below(5);
    char **strings = allocate(count + 1, sizeof *strings);

    for (size_t i = 0; i < count; i++)
        strings[i] = format("%*s", PICK(lengths), "");
    return strings;
}

static struct plan random_plan(void)
{
    const claim_list claims = random_claims();
    struct plan plan = {.rung = RUNG_2, .rules = rules_build(&claims), .window.ws_col = 80};

    plan.duties = (unsigned)random_below(1 << 11);
    plan.scratch = random_below(2) ? random_path(3) : NULL;
    plan.directory = random_path(3);
    plan.arguments = random_strings();
    plan.environment = random_strings();
    for (size_t left = random_below(3); left > 0; left--)
        LIST_ADD(&plan.links, (struct link){{.path = random_path(3)}, "target"});
    for (int fd = (int)random_below(4); fd < 3; fd++)
        LIST_ADD(&plan.descriptors, (struct inherited){.fd = fd, .at.path = fd ? "/file" : NULL});
    return plan;
}

/* Stage 2 is another program, so a pointer that was carried over would dangle there. */
static void check_copied(const char *copy, const char *original)
{
    CHECK(original ? copy && copy != original && strcmp(copy, original) == 0 : !copy,
          "\"%.40s\" was not copied", original ? original : "NULL");
}

static void check_all_copied(char **copy, char **original)
{
    do
        check_copied(*copy++, *original);
    while (*original++);
}

static void round_trips(void)
{
    const struct plan plan = random_plan();
    const int fd = plan_pack(&plan);
    struct plan copy = {0};

    CHECK(fd >= 0 && plan_unpack(fd, &copy), "the plan did not arrive");
    CHECK(pwrite(fd, "x", 1, 0) < 0, "the plan can be changed");
    close(fd);
    CHECK(copy.rung == plan.rung && copy.duties == plan.duties && copy.window.ws_col == 80 &&
              copy.rules.count == plan.rules.count && copy.links.count == plan.links.count &&
              copy.descriptors.count == plan.descriptors.count,
          "a number changed");
    for (size_t i = 0; i < copy.rules.count; i++) {
        const struct rule *a = &copy.rules.items[i];
        const struct rule *b = &plan.rules.items[i];
        check_copied(a->at.path, b->at.path);
        CHECK(a->read.access == b->read.access && a->write.access == b->write.access &&
                  a->parent == b->parent && !a->read.origin && !a->write.origin,
              "the rule for %s changed", b->at.path);
    }
    for (size_t i = 0; i < copy.links.count; i++) {
        check_copied(copy.links.items[i].at.path, plan.links.items[i].at.path);
        check_copied(copy.links.items[i].target, plan.links.items[i].target);
    }
    for (size_t i = 0; i < copy.descriptors.count; i++)
        check_copied(copy.descriptors.items[i].at.path, plan.descriptors.items[i].at.path);
    check_copied(copy.scratch, plan.scratch);
    check_copied(copy.directory, plan.directory);
    check_all_copied(copy.arguments, plan.arguments);
    check_all_copied(copy.environment, plan.environment);
}

static void a_plan_survives_packing(void **state)
{
    for_seeds(200, round_trips);
}

static void an_unsealed_file_is_no_plan(void **state)
{
    const int fd = memfd_create("unsealed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    struct plan plan;

    assert_int_equal(ftruncate(fd, 4096), 0);
    assert_false(plan_unpack(fd, &plan));
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_survives_packing),
        cmocka_unit_test(an_unsealed_file_is_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
