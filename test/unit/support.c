#include "test/unit/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct caller caller;

static const char *seed_label = "";
static uint64_t random_state;

void out_of_memory(void)
{
    abort();
}

void for_seeds(unsigned count, void (*property)(void))
{
    const char *setting = getenv("SEED");
    const unsigned long first = setting ? strtoul(setting, NULL, 10) : 1;

    for (unsigned long seed = first; seed < first + count; seed++) {
        seed_label = format("SEED=%lu: ", seed);
        random_state = seed;
        property();
    }
    seed_label = "";
}

_Noreturn void fail_with(const char *message)
{
    const char *label = seed_label;

    seed_label = "";
    fail_msg("%s%s", label, message);
    abort(); /* cmocka has jumped away by now */
}

void assert_contains(const char *text, const char *part)
{
    CHECK(strstr(text, part), "expected \"%s\" in: %s", part, text);
}

/* SplitMix64, so that a seed means the same with every libc. */
size_t random_below(size_t limit)
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;

    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (size_t)((bits ^ (bits >> 31)) % limit);
}

const char *random_text(const char *const *parts, size_t count, size_t least, size_t most)
{
    const char *text = "";

    for (size_t left = least + random_below(most - least + 1); left > 0; left--)
        text = format("%s%s", text, parts[random_below(count)]);
    return text;
}

const char *random_path(size_t depth)
{
    static const char *const names[] = {"/a", "/a", "/a", "/a-b", "/a.b", "/ab", "/a\xc3\xa9"};
    const char *path = random_text(names, COUNT(names), 0, depth);

    return path[0] ? path : "/";
}

claim_list random_claims(void)
{
    static const struct claim kinds[] = {
        {.source = SOURCE_PATHS, .read = ACCESS_ALLOW},
        {.source = SOURCE_PATHS, .read = ACCESS_GATED},
        {.source = SOURCE_PATHS, .read = ACCESS_DENY},
        {.source = SOURCE_PATHS, .write = ACCESS_ALLOW},
        {.source = SOURCE_PATHS, .write = ACCESS_DENY},
        {.source = SOURCE_PATHS, .read = ACCESS_ALLOW, .write = ACCESS_GATED},
        {.source = SOURCE_PATHS, .read = ACCESS_ALLOW, .write = ACCESS_DENY},
        {.source = SOURCE_WORKSPACE, .read = ACCESS_ALLOW, .write = ACCESS_ALLOW},
        {.source = SOURCE_BASELINE, .read = ACCESS_ALLOW},
        {.source = SOURCE_GIT, .write = ACCESS_ALLOW},
        {.source = SOURCE_HIDE, .read = ACCESS_DENY},
        {.source = SOURCE_LOCK, .write = ACCESS_DENY},
    };
    claim_list claims = {0};

    for (size_t left = random_below(14); left > 0; left--) {
        struct claim claim = PICK(kinds);
        claim.at = (struct location){.path = random_path(4), .node = NODE_DIRECTORY};
        claim.origin = "a test";
        LIST_ADD(&claims, claim);
    }
    return claims;
}

int scratch_enter(void **state)
{
    static char *const no_variables[] = {NULL};
    const char *temporary = getenv("TMPDIR");
    char *made = mkdtemp(format("%s/sbx-unit.XXXXXX", temporary ? temporary : "/tmp"));
    struct error error;

    if (!made || chdir(made) != 0 || !caller_inspect(&caller, &error))
        return -1;
    caller.home = in_scratch("home");
    caller.profiles = in_scratch("home/profiles");
    caller.environment = no_variables;
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return place->level ? remove(path) : 0;
}

void scratch_empty(void)
{
    assert_int_equal(nftw(caller.directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

int scratch_leave(void **state)
{
    scratch_empty();
    return chdir("/") || rmdir(caller.directory);
}

const char *in_scratch(const char *name)
{
    return path_join(caller.directory, name);
}

void make_directory(const char *name)
{
    assert_true(path_create(in_scratch(name)));
}

void make_link(const char *name, const char *target)
{
    assert_int_equal(symlink(target, name), 0);
}

void make_file(const char *name, const char *bytes, size_t size)
{
    /* Truncating makes some file systems flush. */
    unlink(name);
    FILE *file = fopen(name, "we");

    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

const char *requote(const char *json)
{
    char *text = format("%s", json);

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

void make_profile(const char *name, const char *json)
{
    make_file(name, requote(json), strlen(json));
}

static struct profile *try_profile(const char *json, struct error *error)
{
    struct profile *profile = allocate(1, sizeof *profile);

    make_profile("p.json", json);
    return profile_load(profile, "p.json", &caller, error) ? profile : NULL;
}

static struct policy *try_policy(const char *json, struct error *error)
{
    const struct profile *profile = try_profile(json, error);
    struct policy *policy = allocate(1, sizeof *policy);

    return profile && policy_resolve(policy, profile, &caller, RESOLVE_DRY, error) ? policy : NULL;
}

const struct profile *profile_of(const char *json)
{
    struct error error;
    const struct profile *profile = try_profile(json, &error);

    CHECK(profile, "%s: %s", json, error.message);
    return profile;
}

const struct policy *policy_of(const char *json)
{
    struct error error;
    const struct policy *policy = try_policy(json, &error);

    CHECK(policy, "%s: %s", json, error.message);
    return policy;
}

const char *refusal_of(const char *json)
{
    struct error error = {ERROR_INTERNAL, ""};

    CHECK(!try_policy(json, &error), "accepted: %.200s", json);
    assert_int_equal(error.code, ERROR_PROFILE);
    return error.message;
}
