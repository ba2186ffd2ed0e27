#include "lib/git.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>

#include "lib/claims.h"
#include "lib/file.h"

enum { MOST_BYTES = 1 << 20 };

struct repository {
    const char *own;    /* this worktree's HEAD and index */
    const char *common; /* objects, refs, hooks and configuration */
};

/* Each of these makes the host's git run code, or read configuration that can. */
static const char *const controls[] = {"hooks",     "config",    "config.worktree",
                                       "commondir", "worktrees", "modules"};
/* Seen from a linked worktree: the main one's records, and its own ties to the rest. */
static const char *const main_records[] = {"HEAD",         "index",        "logs/HEAD",
                                           "rebase-merge", "rebase-apply", "sequencer"};
static const char *const own_controls[] = {"gitdir", "commondir", "config.worktree", "modules"};

static void claim(struct policy *policy, const char *path, enum access read, enum access write)
{
    const struct resolution found = path_resolve(path);

    claims_add(&policy->claims,
               (struct claim){.read = read, .write = write, .source = SOURCE_GIT, .origin = "git"},
               &found);
}

static void protect(struct policy *policy, const char *directory, const char *const *names,
                    size_t count)
{
    for (size_t i = 0; i < count; i++)
        claim(policy, path_join(directory, names[i]), ACCESS_UNSET, ACCESS_DENY);
}

/* Only a regular file: an earlier run may have left a FIFO, which would hang. */
static char *read_text(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_read(path, MOST_BYTES, NULL)
                                                               : NULL;
}

/* The path on a file's first line, resolved from `base`. */
static const char *read_pointer(const char *file, const char *prefix, const char *base)
{
    char *text = read_text(file);

    if (!text || !starts_with(text, prefix))
        return "";
    text[strcspn(text, "\r\n")] = '\0';
    return path_resolve(path_join(base, text + strlen(prefix))).at.path;
}

/* The values that the repository's configuration gives a key, as git itself writes them. */
static string_list configured(const char *directory, const char *key)
{
    char *text = read_text(path_join(directory, "config"));
    string_list values = {0};
    char *position;

    for (char *line = text ? strtok_r(text, "\r\n", &position) : NULL; line;
         line = strtok_r(NULL, "\r\n", &position)) {
        line += strspn(line, " \t");
        if (strncasecmp(line, key, strlen(key)) != 0)
            continue;
        line += strlen(key);
        if (line[strspn(line, " \t")] != '=')
            continue;
        line += strspn(line, " \t=\"");
        if (line[0])
            LIST_ADD(&values, substring(line, strcspn(line, "\"")));
    }
    return values;
}

static bool is_repository(const char *directory)
{
    return path_resolve(path_join(directory, "objects")).at.node == NODE_DIRECTORY &&
           !path_resolve(path_join(directory, "HEAD")).error;
}

/* The pointer may be a command's work, so only a repository that points back is believed. */
static bool follow_pointer(const struct policy *policy, const char *pointer,
                           struct repository *repository)
{
    const char *own = read_pointer(pointer, "gitdir: ", policy->workspace);

    if (!own[0])
        return false;
    *repository = (struct repository){own, own};
    const string_list worktrees = configured(own, "worktree"); /* a submodule's */
    LIST_EACH(worktree, &worktrees)
        if (strcmp(path_resolve(path_join(own, *worktree)).at.path, policy->workspace) == 0)
            return is_repository(own);

    repository->common = path_parent(path_parent(own));
    return strcmp(read_pointer(path_join(own, "gitdir"), "", own), pointer) == 0 &&
           strcmp(path_name(path_parent(own)), "worktrees") == 0 &&
           path_within(own, policy->workspace) ==
               path_within(repository->common, policy->workspace) &&
           is_repository(repository->common);
}

/* A hook is often a symlink to a script in the workspace. */
static void protect_hooks(struct policy *policy, const char *hooks)
{
    DIR *directory = opendir(hooks);
    const struct dirent *entry;

    claim(policy, hooks, ACCESS_UNSET, ACCESS_DENY);
    if (!directory)
        return;
    while ((entry = readdir(directory)))
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
            if (entry->d_name[0] != '.')
                claim(policy, path_join(hooks, entry->d_name), ACCESS_UNSET, ACCESS_DENY);
    closedir(directory);
}

static void allow_commits(struct policy *policy, const struct repository *repository)
{
    const string_list hook_paths = configured(repository->common, "hooksPath");

    claim(policy, repository->common, ACCESS_ALLOW, ACCESS_ALLOW);
    protect(policy, repository->common, controls, COUNT(controls));
    protect_hooks(policy, path_join(repository->common, "hooks"));
    LIST_EACH(hooks, &hook_paths)
        protect_hooks(policy, starts_with(*hooks, "~/") && policy->home
                                  ? path_join(policy->home, *hooks + 2)
                                  : path_join(policy->workspace, *hooks));
    if (strcmp(repository->own, repository->common) == 0)
        return;
    protect(policy, repository->common, main_records, COUNT(main_records));
    claim(policy, repository->own, ACCESS_ALLOW, ACCESS_ALLOW);
    protect(policy, repository->own, own_controls, COUNT(own_controls));
}

void git_declare(struct policy *policy)
{
    const char *dot_git = path_join(policy->workspace, ".git");
    const struct resolution found = path_resolve(dot_git);
    struct repository repository = {dot_git, dot_git};

    if (policy->profile->git == GIT_ORDINARY || (found.error && !found.links.count))
        return;
    if (found.at.node != NODE_DIRECTORY || found.links.count) {
        claim(policy, dot_git, ACCESS_UNSET, ACCESS_DENY);
        policy->git_note = ".git is read-only; it leads to no repository that points back here, "
                           "so nothing is granted through it";
        if (found.links.count || !follow_pointer(policy, dot_git, &repository))
            return;
    }

    const char *name = policy_display(policy, repository.common);
    if (policy->profile->git == GIT_COMMIT) {
        allow_commits(policy, &repository);
        policy->git_note = format("commits to %s work; its hooks, configuration, submodules and "
                                  "other worktrees' records are read-only",
                                  name);
    } else {
        claim(policy, repository.common, ACCESS_ALLOW, ACCESS_DENY);
        policy->git_note = format("%s is read-only; \"git\": \"commit\" allows commits", name);
    }
}
