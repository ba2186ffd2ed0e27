/* A damaged profile gives an error or a result. The sanitizers make this test sharp. */
#include <jansson.h>
#include <string.h>

#include "test/unit/support.h"

static const char sound[] =
    "{'$schema': 's', 'version': 1, 'description': 'd', 'extends': ['default', 'base.json'],\n"
    " 'workspace': {'root': 'ws', 'read': 'allow', 'write': 'allow'}, 'host': {'read': 'deny'},\n"
    " 'paths': [{'path': '~/data', 'read': 'allow', 'optional': true},\n"
    "           {'path': 'cache', 'write': 'allow', 'create': true}],\n"
    " 'hide': ['a*.key'], 'git': 'commit', 'sockets': [], 'devices': [],\n"
    " 'network': {'access': 'deny'}, 'command': 'allow', 'home': 'isolated',\n"
    " 'env': {'keep': ['CI'], 'set': {'A': '${WORKSPACE}/bin'}},\n"
    " 'syscalls': {'allow': ['perf']}, 'require': ['address-network'], 'min_level': 'full',\n"
    " 'isolation': 'sandboxed', 'ack_unconfined': false}";

static size_t accepted, refused;

static void feed(const char *bytes, size_t size)
{
    struct profile profile = {0};
    struct policy policy;
    struct error error = {ERROR_INTERNAL, ""};

    make_file("damaged.json", bytes, size);
    if (profile_load(&profile, "damaged.json", &caller, &error) &&
        policy_resolve(&policy, &profile, &caller, RESOLVE_DRY, &error)) {
        CHECK(starts_with(policy_fingerprint(&policy), "sha256:"), "no fingerprint");
        accepted++;
    } else {
        CHECK(error.code == ERROR_PROFILE &&
                  (strstr(error.message, ".json") || starts_with(error.message, "built-in ")),
              "the error (%d) blames no profile: %s", error.code, error.message);
        refused++;
    }
}

static void damage_bytes(void)
{
    static const char *const splinters[] = {
        "",   "",  "\"", "{",    "}",    "[",       "]",       ",",     ":",
        "\\", "'", "//", "%s%n", "\xff", "\\u0000", "\\ud800", "1e999", "\xef\xbb\xbf",
        "${"};
    const char *text = requote(sound);

    for (size_t left = 1 + random_below(2); left > 0; left--) {
        const size_t at = random_below(strlen(text));
        const size_t cut = strnlen(text + at, random_below(4));
        text = format("%.*s%s%s", (int)at, text, PICK(splinters), text + at + cut);
    }
    const size_t size = strlen(text);
    char *bytes = substring(text, size);
    if (random_below(4) == 0) {
        const size_t at = random_below(size);
        bytes[at] = (char)random_below(256);
    }
    feed(bytes, random_below(8) ? size : random_below(size));
}

static json_t *random_value(void)
{
    static const char *const values[] = {"null",
                                         "true",
                                         "-1",
                                         "1.5",
                                         "''",
                                         "'allow'",
                                         "'${'",
                                         "'~'",
                                         "'..'",
                                         "[]",
                                         "['']",
                                         "[[]]",
                                         "{}",
                                         "[{}]",
                                         "{'': ''}",
                                         "{'path': 'a'}",
                                         "['damaged.json']"};

    if (random_below(16) == 0)
        return json_string(format("%05000d", 0));
    return json_loads(requote(PICK(values)), JSON_DECODE_ANY, NULL);
}

static void replace_inside(json_t *parent)
{
    const size_t index = random_below(json_array_size(parent) + json_object_size(parent));
    void *member = json_object_iter(parent);

    for (size_t i = 0; i < index; i++)
        member = json_object_iter_next(parent, member);
    json_t *child = member ? json_object_iter_value(member) : json_array_get(parent, index);
    if (json_array_size(child) + json_object_size(child) > 0 && random_below(4))
        replace_inside(child);
    else if (member && random_below(4) == 0)
        json_object_del(parent, json_object_iter_key(member));
    else if (member)
        json_object_iter_set_new(parent, member, random_value());
    else
        json_array_set_new(parent, index, random_value());
}

/* Damaged bytes seldom get past the parser, so this keeps the syntax whole. */
static void damage_values(void)
{
    static char text[16 << 10];
    json_t *document = json_loads(requote(sound), 0, NULL);

    replace_inside(document);
    const size_t size = json_dumpb(document, text, sizeof text, 0);
    json_decref(document);
    assert_in_range(size, 1, sizeof text);
    feed(text, size);
}

static void survive(void (*damage)(void))
{
    make_directory("ws");
    make_profile("base.json", "{}");
    policy_of(sound);
    accepted = refused = 0;
    for_seeds(1500, damage);
    assert_true(accepted > 0 && refused > 0);
}

static void damaged_bytes_give_an_error_or_a_result(void **state)
{
    survive(damage_bytes);
}

static void wrong_values_give_an_error_or_a_result(void **state)
{
    survive(damage_values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(damaged_bytes_give_an_error_or_a_result),
        SCRATCH_TEST(wrong_values_give_an_error_or_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
