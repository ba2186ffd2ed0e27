#include "backends/linux/cgroup/place.h"

#include <string.h>
#include <unistd.h>

#include "backends/linux/cgroup/files.h"
#include "backends/linux/cgroup/scope.h"

static const char supervisor[] = "supervisor";

static const struct {
    const char *name;
    enum limit limit;
} controllers[CONTROLLER_COUNT] = {
    [CONTROLLER_MEMORY] = {"memory", LIMIT_MEMORY},
    [CONTROLLER_PIDS] = {"pids", LIMIT_PIDS},
    [CONTROLLER_CPU] = {"cpu", LIMIT_CPUS},
    [CONTROLLER_CPU_USAGE] = {"cpuacct", LIMIT_CPU_TIME}, /* in v2, every cgroup counts it */
};

const char *controller_name(enum controller controller)
{
    return controllers[controller].name;
}

bool controller_is_needed(const struct limits *limits, enum controller controller)
{
    return limits->of[controllers[controller].limit];
}

/* The first needed controller that the list lacks, or NULL. */
static const char *lacking(const struct cgroup *cgroup, const char *directory, const char *file)
{
    const char *list = cgroup_read(directory, file);

    for (enum controller i = 0; i < CONTROLLER_CPU_USAGE; i++)
        if (controller_is_needed(cgroup->limits, i) && !has_word(list, controllers[i].name))
            return controllers[i].name;
    return NULL;
}

static bool switch_controllers(const struct cgroup *cgroup, const char *directory, char sign)
{
    const char *change = "";

    for (enum controller i = 0; i < CONTROLLER_CPU_USAGE; i++)
        if (controller_is_needed(cgroup->limits, i))
            change = format("%s %c%s", change, sign, controllers[i].name);
    return !change[0] || cgroup_write(directory, "cgroup.subtree_control", change + 1);
}

static bool is_delegated(const char *directory)
{
    return access(directory, W_OK) == 0 && access(path_join(directory, "cgroup.procs"), W_OK) == 0;
}

static bool is_ready(const struct cgroup *cgroup, const char *directory)
{
    return is_delegated(directory) && !lacking(cgroup, directory, "cgroup.subtree_control");
}

/* A cgroup with processes cannot pass controllers down, so if sbx is its only one, it steps aside.
 */
static bool vacate(struct cgroup *cgroup, const char *own)
{
    const char *members = cgroup_read(own, "cgroup.procs");
    const char *aside = path_join(own, supervisor);

    if (!is_delegated(own) || lacking(cgroup, own, "cgroup.controllers") || !members ||
        strcmp(members, format("%d", getpid())) != 0)
        return false;
    mkdir(aside, 0755);
    cgroup->vacated = own;
    if (cgroup_write(aside, "cgroup.procs", "0") && switch_controllers(cgroup, own, '+'))
        return true;
    place_leave(cgroup);
    return false;
}

void place_leave(struct cgroup *cgroup)
{
    if (!cgroup->vacated)
        return;
    switch_controllers(cgroup, cgroup->vacated, '-');
    cgroup_write(cgroup->vacated, "cgroup.procs", "0");
    rmdir(path_join(cgroup->vacated, supervisor));
    cgroup->vacated = NULL;
}

/*
 * Going anywhere but beneath the caller's cgroup leaves those in between, and their limits. systemd
 * gives most units one on pids, so that one is carried along. Returns another if there is one.
 */
static const char *limit_left_behind(const char *own, const char *destination, struct place *place)
{
    static const char *const files[] = {"memory.max", "memory.high", "memory.swap.max", "cpu.max",
                                        "io.max",     "cpuset.cpus", "cpuset.mems"};

    place->most_pids = 0;
    for (const char *left = own; !path_within(destination, left); left = path_parent(left)) {
        const int64_t pids = cgroup_field(cgroup_read(left, "pids.max"), "");
        if (pids > 0 && (!place->most_pids || (uint64_t)pids < place->most_pids))
            place->most_pids = (uint64_t)pids;
        for (size_t i = 0; i < COUNT(files); i++) {
            const char *value = cgroup_read(left, files[i]);
            if (value && value[0] && !starts_with(value, "max"))
                return path_join(left, files[i]);
        }
    }
    return NULL;
}

static bool fail(struct cgroup *cgroup, const char *failure)
{
    cgroup->failure = failure;
    return false;
}

static bool fail_escape(struct cgroup *cgroup, const char *limit)
{
    return fail(cgroup, format("a cgroup elsewhere would escape the caller's limit in %s; start "
                               "sbx as the only process of a delegated cgroup beneath it",
                               limit));
}

static bool use_scope(struct cgroup *cgroup, const char *own, const char *manager,
                      struct place *place)
{
    const char *limit = limit_left_behind(own, manager, place);
    if (limit)
        return fail_escape(cgroup, limit);
    const char *failure = scope_enter(place->most_pids);
    place->most_pids = 0;
    if (failure)
        return fail(cgroup, format("systemd gave no scope (%s); log in through ssh or a desktop, "
                                   "with dbus-user-session installed",
                                   failure));

    place->parent = cgroup_own(NULL);
    const char *missing =
        place->parent ? lacking(cgroup, place->parent, "cgroup.controllers") : NULL;
    if (missing)
        return fail(
            cgroup,
            format(
                "systemd does not delegate the %s controller; add it to Delegate= of user@.service",
                missing));
    return (place->parent && vacate(cgroup, place->parent)) ||
           fail(cgroup, "the scope that systemd gave cannot be used");
}

bool place_find(struct cgroup *cgroup, const char *own, struct place *place)
{
    const bool is_root = access(path_join(own, "cgroup.type"), F_OK) < 0;
    const char *manager = scope_manager(own);

    *place = (struct place){own, 0};
    /* Only the real root can have processes and pass controllers down. */
    if (is_ready(cgroup, own) ||
        (is_root && is_delegated(own) && switch_controllers(cgroup, own, '+')) ||
        vacate(cgroup, own))
        return true;
    if (manager && (limits_set(cgroup->limits) & LIMITS_OF_A_SCOPE))
        return use_scope(cgroup, own, manager, place);

    place->parent = path_parent(own);
    const char *limit =
        is_delegated(place->parent) ? limit_left_behind(own, place->parent, place) : NULL;
    if (limit)
        return fail_escape(cgroup, limit);
    if (manager || !is_delegated(place->parent) ||
        !(is_ready(cgroup, place->parent) || switch_controllers(cgroup, place->parent, '+')))
        return fail(cgroup,
                    format("%s is not delegated with the controllers, and there is no systemd user "
                           "manager; use a login session, or start sbx in a delegated cgroup",
                           own));
    return true;
}
