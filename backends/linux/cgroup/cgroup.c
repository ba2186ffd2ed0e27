#include "backends/linux/cgroup/cgroup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "backends/linux/cgroup/files.h"
#include "backends/linux/cgroup/place.h"
#include "backends/linux/kernel.h"
#include "lib/clock.h"

enum { DIRECTORY = O_RDONLY | O_DIRECTORY | O_CLOEXEC, PERIOD_US = 100000, MOST_TRIES = 100 };

static const char prefix[] = "sbx-run-";

/* A process that was just killed takes a moment to leave. */
static void destroy(const char *path)
{
    for (int i = 0; i < MOST_TRIES && rmdir(path) < 0 && errno == EBUSY; i++) {
        const char *members = cgroup_read(path, "cgroup.procs");
        char *end;
        if (!members || (!members[0] && i > 2))
            return;
        for (long pid; (pid = strtol(members, &end, 10)) > 0; members = end)
            kill((pid_t)pid, SIGKILL);
        usleep(1000);
    }
}

static void sweep(const char *parent)
{
    DIR *directory = opendir(parent);
    const struct dirent *entry;

    while (directory && (entry = readdir(directory))) {
        const int fd CLOSING = starts_with(entry->d_name, prefix)
                                   ? openat(dirfd(directory), entry->d_name, DIRECTORY)
                                   : -1;
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
            destroy(path_join(parent, entry->d_name));
    }
    if (directory)
        closedir(directory);
}

/* Controllers may share a hierarchy. Sets errno. */
static const char *make_beneath(struct cgroup *cgroup, const char *parent)
{
    LIST_EACH(made, &cgroup->made)
        if (strcmp(path_parent(made->path), parent) == 0)
            return made->path;
    sweep(parent);
    /* Again if another run sweeps it before it is locked. */
    for (int i = 0; i < MOST_TRIES; i++) {
        const char *path =
            path_join(parent, format("%s%d-%" PRIx64, prefix, getpid(), clock_now()));
        if (mkdir(path, 0755) < 0)
            return NULL;
        const int lock = open(path, DIRECTORY);
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 && access(path, F_OK) == 0) {
            LIST_ADD(&cgroup->made, (struct cgroup_directory){path, lock});
            return path;
        }
        close_descriptor(&lock);
    }
    return NULL;
}

/* Writes a limit and reads it back. */
static bool set(struct cgroup *cgroup, enum controller controller, const char *file,
                const char *value)
{
    const char *directory = cgroup->of[controller];
    const char *found = cgroup_write(directory, file, value) ? cgroup_read(directory, file) : NULL;

    if (found && strcmp(found, value) == 0)
        return true;
    cgroup->failure = format("cannot set %s to %s: %s", path_join(directory, file), value,
                             found ? format("it reads back as %s", found) : strerror(errno));
    return false;
}

static const char *number(uint64_t value)
{
    return format("%" PRIu64, value);
}

static bool limit_memory(struct cgroup *cgroup, uint64_t bytes)
{
    const char *limit = number(bytes - bytes % (uint64_t)sysconf(_SC_PAGESIZE));
    const char *swap = cgroup->unified ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
    const char *swaps = cgroup_read("/proc", "swaps");

    if (!set(cgroup, CONTROLLER_MEMORY, cgroup->unified ? "memory.max" : "memory.limit_in_bytes",
             limit))
        return false;
    if (cgroup_read(cgroup->of[CONTROLLER_MEMORY], swap))
        return set(cgroup, CONTROLLER_MEMORY, swap, cgroup->unified ? "0" : limit);
    /* It has a heading, and then a line for each swap area. */
    if (swaps && strchr(swaps, '\n'))
        cgroup->failure = "swap is on but not accounted, so it would lead around the limit; boot "
                          "with swapaccount=1";
    return !cgroup->failure;
}

/* In v1 a child may not be given more than its parent, which binds it anyway. */
static uint64_t within_parent_quota(const char *directory, uint64_t quota)
{
    for (int64_t period;
         (period = cgroup_field(cgroup_read(directory, "cpu.cfs_period_us"), "")) > 0;
         directory = path_parent(directory)) {
        const int64_t above = cgroup_field(cgroup_read(directory, "cpu.cfs_quota_us"), "");
        if (above > 0 && (uint64_t)(above * PERIOD_US / period) < quota)
            quota = (uint64_t)(above * PERIOD_US / period);
    }
    return quota;
}

static bool limit_cpus(struct cgroup *cgroup, uint64_t thousandths)
{
    const uint64_t quota = thousandths * PERIOD_US / 1000;

    if (cgroup->unified)
        return set(cgroup, CONTROLLER_CPU, "cpu.max", format("%s %d", number(quota), PERIOD_US));
    return set(cgroup, CONTROLLER_CPU, "cpu.cfs_period_us", number(PERIOD_US)) &&
           set(cgroup, CONTROLLER_CPU, "cpu.cfs_quota_us",
               number(within_parent_quota(cgroup->of[CONTROLLER_CPU], quota)));
}

static void apply_limits(struct cgroup *cgroup, uint64_t most_pids)
{
    const uint64_t *of = cgroup->limits->of;
    const uint64_t pids =
        of[LIMIT_PIDS] && (!most_pids || of[LIMIT_PIDS] < most_pids) ? of[LIMIT_PIDS] : most_pids;

    (void)((!of[LIMIT_MEMORY] || limit_memory(cgroup, of[LIMIT_MEMORY])) &&
           (!pids || set(cgroup, CONTROLLER_PIDS, "pids.max", number(pids))) &&
           (!of[LIMIT_CPUS] || limit_cpus(cgroup, of[LIMIT_CPUS])));
}

static bool make_legacy(struct cgroup *cgroup)
{
    for (enum controller i = 0; i < CONTROLLER_COUNT; i++) {
        const bool needed = controller_is_needed(cgroup->limits, i);
        const char *own =
            needed || i == CONTROLLER_CPU_USAGE ? cgroup_own(controller_name(i)) : NULL;
        cgroup->of[i] = own ? make_beneath(cgroup, own) : NULL;
        if (needed && !cgroup->of[i] && i != CONTROLLER_CPU_USAGE) {
            cgroup->failure =
                own ? format("cannot make a cgroup in %s (%s); this host has cgroup v1, so run as "
                             "root, or have root give the user a cgroup there",
                             own, strerror(errno))
                    : format("the %s controller is not mounted", controller_name(i));
            return false;
        }
    }
    return true;
}

static bool make_unified(struct cgroup *cgroup, struct place *place)
{
    const char *own = cgroup_own(NULL);

    if (!own) {
        cgroup->failure =
            "no cgroup file system is mounted; in a container, mount one that is writable";
        return false;
    }
    if (!place_find(cgroup, own, place))
        return false;
    if (place->most_pids)
        cgroup_write(place->parent, "cgroup.subtree_control", "+pids");
    const char *path = make_beneath(cgroup, place->parent);
    for (enum controller i = 0; i < CONTROLLER_COUNT; i++)
        cgroup->of[i] = path;
    if (!path)
        cgroup->failure = format("cannot make a cgroup in %s: %s", place->parent, strerror(errno));
    return path;
}

struct cgroup *cgroup_create(const struct limits *limits)
{
    struct place place = {0};

    if (!(limits_set(limits) & (LIMITS_OF_A_SCOPE | BIT(LIMIT_CPU_TIME))))
        return NULL;
    struct cgroup *cgroup = allocate(1, sizeof *cgroup);
    cgroup->limits = limits;
    cgroup->unified = true;
    for (enum controller i = 0; i < CONTROLLER_COUNT; i++)
        if (controller_is_needed(limits, i) && cgroup_own(controller_name(i)))
            cgroup->unified = false;
    if (cgroup->unified ? make_unified(cgroup, &place) : make_legacy(cgroup))
        apply_limits(cgroup, place.most_pids);
    if (cgroup->failure)
        cgroup_remove(cgroup);
    return cgroup;
}

void cgroup_attach(struct cgroup *cgroup, pid_t command)
{
    const char *pid = format("%d", command);

    LIST_EACH(made, &cgroup->made) {
        errno = ESRCH;
        if (command <= 0 || !cgroup_write(made->path, "cgroup.procs", pid) ||
            !has_word(cgroup_read(made->path, "cgroup.procs"), pid)) {
            cgroup->failure =
                format("cannot move the command into %s: %s", made->path, strerror(errno));
            return;
        }
    }
    cgroup->attached = cgroup->made.count > 0;
}

int cgroup_open_cpu_usage(const struct cgroup *cgroup)
{
    const char *directory = cgroup && cgroup->attached ? cgroup->of[CONTROLLER_CPU_USAGE] : NULL;

    return directory ? open(path_join(directory, cgroup->unified ? "cpu.stat" : "cpuacct.usage"),
                            O_RDONLY | O_CLOEXEC)
                     : -1;
}

int64_t cgroup_cpu_used(int fd)
{
    char text[64] = "";

    if (pread(fd, text, sizeof text - 1, 0) <= 0)
        return -1;
    return starts_with(text, "usage_usec ") ? cgroup_field(text, "usage_usec ")
                                            : cgroup_field(text, "") / 1000;
}

bool cgroup_measure(const struct cgroup *cgroup, struct usage *usage)
{
    const int cpu_usage CLOSING = cgroup_open_cpu_usage(cgroup);
    const int64_t cpu = cgroup_cpu_used(cpu_usage);

    if (cpu >= 0)
        usage->cpu = cpu;
    if (!cgroup || !cgroup->attached || !cgroup->limits->of[LIMIT_MEMORY])
        return false;

    const char *memory = cgroup->of[CONTROLLER_MEMORY];
    const int64_t peak = cgroup_field(
        cgroup_read(memory, cgroup->unified ? "memory.peak" : "memory.max_usage_in_bytes"), "");
    if (peak > 0)
        usage->peak_memory = (uint64_t)peak;
    /* The count of kills includes the host's own, so the limit must also have been reached. */
    const char *events =
        cgroup_read(memory, cgroup->unified ? "memory.events" : "memory.oom_control");
    const bool reached = cgroup->unified
                             ? cgroup_field(events, "oom ") > 0
                             : (uint64_t)peak >= cgroup->limits->of[LIMIT_MEMORY] / 8 * 7;
    return reached && cgroup_field(events, "oom_kill ") > 0;
}

void cgroup_remove(struct cgroup *cgroup)
{
    LIST_EACH(made, &cgroup->made) {
        destroy(made->path);
        close(made->lock);
    }
    cgroup->made.count = 0;
    place_leave(cgroup);
}
