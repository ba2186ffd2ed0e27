#include "lib/policy.h"

#include <dirent.h>
#include <string.h>

#include "lib/claims.h"
#include "lib/destinations.h"
#include "lib/environment.h"
#include "lib/git.h"
#include "lib/hide.h"

/*
 * A workspace that names only "read" is not writable, even on a writable host. As a claim of its
 * own, that would win a tie against an entry that does allow writing there.
 */
static void close_workspace(struct policy *policy)
{
    struct claim *workspace = NULL;

    LIST_EACH(claim, &policy->claims) {
        if (strcmp(claim->at.path, policy->workspace) != 0)
            continue;
        if (claim->write && claim->source != SOURCE_HOST)
            return;
        if (claim->source == SOURCE_WORKSPACE)
            workspace = claim;
    }
    if (workspace)
        workspace->write = ACCESS_DENY;
}

static unsigned restricted_axes(const struct policy *policy)
{
    const struct profile *profile = policy->profile;
    const rule_list rules = rules_build(&policy->claims);
    unsigned axes = BIT(GUARANTEE_ENV);

    if (profile->hide.count)
        axes |= BIT(GUARANTEE_READ) | BIT(GUARANTEE_WRITE);
    LIST_EACH(rule, &rules)
        axes |= (rule_reads(rule) ? 0 : BIT(GUARANTEE_READ)) |
                (rule_writes(rule) ? 0 : BIT(GUARANTEE_WRITE));
    if (policy->network.access != ACCESS_ALLOW)
        axes |= BIT(GUARANTEE_NETWORK);
    return axes;
}

static unsigned required_by_network(const struct network *network)
{
    return (network->addresses.count || network->loopback.count ? BIT(GUARANTEE_ADDRESS) : 0) |
           (network->targets.count && !network->ports.count ? BIT(GUARANTEE_TARGET) : 0);
}

static void lock_named_profiles(struct policy *policy, const char *profiles)
{
    static const char origin[] = "sbx protects the user's named profiles";
    DIR *directory = opendir(profiles);
    const struct dirent *entry;

    claims_lock(&policy->claims, profiles, origin);
    if (!directory)
        return;
    /* One may be a symlink into a repository of dotfiles. */
    while ((entry = readdir(directory)))
        if (ends_with(entry->d_name, ".json"))
            claims_lock(&policy->claims, path_join(profiles, entry->d_name), origin);
    closedir(directory);
}

static void lock_profiles(struct policy *policy)
{
    const struct caller *caller = policy->caller;
    const char *usual = caller->home ? path_join(caller->home, ".config/sbx/profiles") : NULL;

    LIST_EACH(file, &policy->profile->files)
        if (path_resolve(*file).at.node == NODE_FILE)
            claims_lock(&policy->claims, *file, "sbx protects the profiles in use");
    LIST_EACH(file, &policy->profile->secret_files) {
        const struct resolution found = path_resolve(*file);
        if (found.at.node == NODE_FILE)
            claims_add(&policy->claims,
                       (struct claim){.read = ACCESS_DENY,
                                      .source = SOURCE_HIDE,
                                      .origin = "sbx hides a profile that holds credentials"},
                       &found);
    }
    if (caller->profiles)
        lock_named_profiles(policy, caller->profiles);
    if (usual && (!caller->profiles || strcmp(usual, caller->profiles) != 0))
        lock_named_profiles(policy, usual);
}

static bool declare(struct policy *policy, struct error *error)
{
    if (policy->caller->home) {
        const struct resolution home = path_resolve(policy->caller->home);
        policy->home =
            home.error && home.at.node != NODE_ABSENT ? policy->caller->home : home.at.path;
        policy->links = home.links;
    }
    if (!limits_resolve(&policy->profile->limits, &policy->limits, error) ||
        !destinations_resolve(&policy->profile->network, &policy->network, error) ||
        !claims_declare(policy, error))
        return false;
    close_workspace(policy);
    return git_declare(policy, error) && claims_check_links(&policy->claims, error);
}

bool policy_resolve(struct policy *policy, const struct profile *profile,
                    const struct caller *caller, enum resolve_mode mode, struct error *error)
{
    const struct policy empty = {.profile = profile, .caller = caller};

    *policy = empty;
    if (!profile_validate(profile, error) || !declare(policy, error))
        return false;
    if (mode == RESOLVE_FOR_RUN && policy->uncreated.count) {
        LIST_EACH(path, &policy->uncreated)
            if (!path_create(*path))
                return FAIL_ERRNO(error, ERROR_PROFILE, "cannot create %s", *path);
        *policy = empty;
        if (!declare(policy, error))
            return false;
    }
    if (!hide_declare(policy, error) || !environment_declare(policy, error))
        return false;

    policy->restricted = restricted_axes(policy);
    policy->required =
        policy->restricted | profile->require | required_by_network(&policy->network);
    if ((limits_set(&policy->limits) & LIMITS_OF_A_SCOPE) && !policy->limits.optional)
        policy->required |= BIT(GUARANTEE_LIMITS);
    if (profile->isolation == ISOLATION_SANDBOXED)
        lock_profiles(policy);
    return claims_check_detours(policy, error);
}

const char *policy_display(const struct policy *policy, const char *path)
{
    const char *workspace = policy->workspace;
    const char *home = policy->home;

    if (workspace[1] && path_within(path, workspace) && strcmp(path, workspace) != 0)
        return path + strlen(workspace) + 1;
    if (home && home[1] && path_within(path, home))
        return format("~%s", path + strlen(home));
    return path;
}
