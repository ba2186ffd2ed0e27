#include "backends/linux/inside/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>

#include <string.h>
#include <sys/vfs.h>

#include "backends/linux/inside/mounts.h"
#include "backends/linux/inside/pins.h"
#include "backends/linux/inside/view.h"
#include "backends/linux/rights.h"
#include "backends/linux/thread.h"

enum { SPARE_DESCRIPTORS = 256, POLL_NANOSECONDS = 100 * 1000 * 1000 };

/* A carve-out, or a directory above one. In path order, so a subtree is a range. */
struct post {
    const char *path;
    const struct rule *carveout; /* NULL if it is only above one */
    size_t end;                  /* of its subtree */
    bool movable;                /* the command could rename it */
    bool covered;
    uint64_t mount; /* the cover's id */
    uint64_t inode; /* of the directory that is watched and pinned; 0 if none */
    int watch;
    bool changed;
};

struct guard {
    struct stage *stage;
    LIST(struct post) posts;
    int basement;
    struct pins pins;
    int most_watches;
    bool polling;
    sem_t done;               /* posted after each step, and on failure */
    _Atomic unsigned reached; /* enum guard_step */
    unsigned awaited;
    struct error error;
};

static void add_post(struct guard *guard, const char *path)
{
    const rule_list *rules = &guard->stage->plan.rules;
    const struct rule *around = rules_decide(rules, path_parent(path));
    const bool on_host = path[1] && rule_shows_host(around);
    const struct post *last =
        guard->posts.count ? &guard->posts.items[guard->posts.count - 1] : NULL;

    /* Posts arrive in order, so a directory above the last one may be there already. */
    if (last && path_within(last->path, path) &&
        (rule_shows_host(rules_decide(rules, path)) || strcmp(last->path, path) == 0))
        return;
    if (on_host)
        add_post(guard, path_parent(path));
    LIST_ADD(&guard->posts,
             (struct post){.path = path, .movable = on_host && rule_writes(around), .watch = -1});
}

static size_t close_subtree(struct guard *guard, size_t index)
{
    struct post *posts = guard->posts.items;
    size_t next = index + 1;

    while (next < guard->posts.count && path_within(posts[next].path, posts[index].path))
        next = close_subtree(guard, next);
    return posts[index].end = next;
}

static void plan_posts(struct guard *guard)
{
    const rule_list *rules = &guard->stage->plan.rules;

    LIST_EACH(rule, rules) {
        const bool masked = view_needs_mask(rules, rule);
        if (!masked && !rule_is_carveout(rules, rule))
            continue;
        add_post(guard, rule->at.path);
        struct post *post = &guard->posts.items[guard->posts.count - 1];
        post->carveout = rule;
        post->covered = !masked && rule->at.node != NODE_ABSENT;
    }
    for (size_t i = 0; i < guard->posts.count;)
        i = close_subtree(guard, i);
}

/* Another machine's changes bring no notification. */
static bool is_remote(int fd)
{
    static const unsigned long types[] = {NFS_SUPER_MAGIC,       V9FS_MAGIC,
                                          0x65735546 /* FUSE */, 0x00c36400 /* Ceph */,
                                          0xff534d42 /* CIFS */, 0xfe534d42 /* SMB2 */};
    struct statfs status;

    for (size_t i = fstatfs(fd, &status) == 0 ? COUNT(types) : 0; i-- > 0;)
        if ((unsigned long)status.f_type == types[i])
            return true;
    return false;
}

/* dnotify, because closing an inotify instance stalls every exit and users get only 128. */
static void watch(struct guard *guard, struct post *post, int directory)
{
    const struct f_owner_ex owner = {F_OWNER_TID, gettid()};

    close_descriptor(&post->watch);
    post->watch = directory < guard->most_watches
                      ? openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                      : -1;
    if (post->watch < 0 || is_remote(post->watch) || fcntl(post->watch, F_SETOWN_EX, &owner) < 0 ||
        fcntl(post->watch, F_SETSIG, SIGRTMIN) < 0 ||
        fcntl(post->watch, F_NOTIFY, DN_CREATE | DN_RENAME | DN_DELETE | DN_MULTISHOT) < 0)
        guard->polling = true;
}

static bool identify(int fd, struct statx *status)
{
    return statx(fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_MNT_ID, status) == 0;
}

static bool is_mount(const struct statx *status)
{
    return status->stx_attributes & STATX_ATTR_MOUNT_ROOT;
}

static bool cover(const struct guard *guard, struct post *post, int target, struct statx *status)
{
    const bool mask = !rule_reads(post->carveout);
    const char *source = S_ISDIR(status->stx_mode) ? VIEW_MASK_DIRECTORY : VIEW_MASK_FILE;

    /* The view's own mount is known by being there at the first look. */
    if (post->covered && is_mount(status) && (!post->mount || post->mount == status->stx_mnt_id)) {
        post->mount = status->stx_mnt_id;
        return true;
    }
    const int tree CLOSING = mask ? mounts_clone(guard->basement, source, MOUNT_READ_ONLY)
                                  : mounts_clone(target, "", MOUNT_READ_ONLY);
    if (!mounts_attach(tree, target) || !identify(tree, status))
        return false;
    post->covered = true;
    post->mount = status->stx_mnt_id;
    return true;
}

static bool hold(struct guard *guard, struct post *post, int fd, const struct statx *status)
{
    if (S_ISDIR(status->stx_mode)) {
        watch(guard, post, fd);
        return !post->movable || is_mount(status) || pins_add(&guard->pins, fd);
    }
    /* A file or symlink stands where a directory on the way to an absent path would. */
    const int tree CLOSING = post->movable ? mounts_clone(fd, "", 0) : -1;
    return !post->movable || mounts_attach(tree, fd);
}

enum depth { DIRECTORIES_ONLY, WHAT_CHANGED, EVERYTHING };

static bool inspect_range(struct guard *guard, size_t first, size_t end, enum depth depth);

static bool inspect(struct guard *guard, size_t index, enum depth depth)
{
    struct post *post = &guard->posts.items[index];
    const bool is_above = post->end > index + 1;
    struct statx status;

    if (depth == DIRECTORIES_ONLY && !is_above)
        return true;
    const int fd CLOSING = mounts_open(AT_FDCWD, post->path);
    if (fd < 0) {
        post->inode = 0;
        guard->polling |= errno == EACCES; /* no notification follows a chmod */
        return errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == EACCES;
    }
    /* ENOENT: the host has replaced it again, and a notification is on its way. */
    if (!identify(fd, &status) || (post->carveout && !cover(guard, post, fd, &status)))
        return errno == ENOENT;

    const bool replaced = post->inode != status.stx_ino;
    post->inode = status.stx_ino;
    if (is_above && replaced && !hold(guard, post, fd, &status))
        return errno == ENOENT;
    if (depth == WHAT_CHANGED && !replaced)
        return true;
    return inspect_range(guard, index + 1, post->end, depth == WHAT_CHANGED ? EVERYTHING : depth);
}

static bool inspect_range(struct guard *guard, size_t first, size_t end, enum depth depth)
{
    for (size_t i = first; i < end; i = guard->posts.items[i].end) {
        guard->error.message = guard->posts.items[i].path;
        if (!inspect(guard, i, depth))
            return false;
    }
    return true;
}

/* Returns whether it is known which directories changed. */
static bool await_changes(struct guard *guard)
{
    const struct timespec interval = {0, POLL_NANOSECONDS};
    const struct timespec now = {0, 0};
    const struct timespec *timeout = guard->polling ? &interval : NULL;
    sigset_t notifications;
    siginfo_t info;
    bool known = !guard->polling;

    sigemptyset(&notifications);
    sigaddset(&notifications, SIGRTMIN);
    sigaddset(&notifications, SIGIO); /* the queue overflowed */
    /* Bounded, so that a flood of changes cannot put the repairs off. */
    for (int i = 0; i < 256 && sigtimedwait(&notifications, &info, timeout) > 0; i++) {
        known &= info.si_signo != SIGIO;
        LIST_EACH(post, &guard->posts)
            post->changed |= post->watch == info.si_fd;
        timeout = &now;
    }
    return known;
}

static bool repair(struct guard *guard)
{
    if (!await_changes(guard))
        return inspect_range(guard, 0, guard->posts.count, EVERYTHING) && pins_close(&guard->pins);
    for (size_t i = 0; i < guard->posts.count; i++) {
        struct post *post = &guard->posts.items[i];
        if (post->changed && !inspect_range(guard, i + 1, post->end, WHAT_CHANGED))
            return false;
        post->changed = false;
    }
    return pins_close(&guard->pins);
}

static bool take_posts(struct guard *guard)
{
    const struct rlimit files = guard->stage->open_files;

    plan_posts(guard);
    if (!guard->posts.count)
        return true;
    guard->most_watches =
        (int)(files.rlim_max < INT_MAX ? files.rlim_max : INT_MAX) - SPARE_DESCRIPTORS;
    guard->pins.basement = guard->basement;
    /* Pins first: each copies a mount, which is cheap only while that has few masks on it. */
    return (inspect_range(guard, 0, guard->posts.count, DIRECTORIES_ONLY) &&
            pins_close(&guard->pins) && inspect_range(guard, 0, guard->posts.count, EVERYTHING) &&
            pins_close(&guard->pins)) ||
           FAIL_ERRNO(&guard->error, ERROR_INTERNAL, "cannot protect %s", guard->error.message);
}

static bool step(struct guard *guard, bool ok)
{
    guard->reached += ok;
    sem_post(&guard->done);
    return ok;
}

static void *run(void *argument)
{
    struct guard *guard = argument;
    struct error *error = &guard->error;
    struct view view = {.plan = &guard->stage->plan};

    const bool rooted = view_begin(&view, error);
    guard->stage->view_root = view.root;
    guard->basement = view.basement;
    if (!step(guard, rooted) || !step(guard, view_enter(&view, error) && take_posts(guard)) ||
        !step(guard, view_drop_host(error)) || !guard->posts.count)
        return NULL;
    while (repair(guard))
        continue;
    /* A path is open, so the run ends: the PID namespace goes with this process. */
    error_set_errno(&guard->error, ERROR_INTERNAL, "stopped the command: cannot protect %s again",
                    guard->error.message);
    fcntl(guard->stage->channel, F_SETFL, O_NONBLOCK);
    channel_send(guard->stage->channel, MESSAGE_FAILED, ERROR_INTERNAL, guard->error.message, -1);
    _exit(1);
}

bool guard_start(struct stage *stage, struct error *error)
{
    struct guard *guard = stage->guard = allocate(1, sizeof *guard);

    guard->stage = stage;
    sem_init(&guard->done, 0, 0);
    return thread_start(run, guard, THREAD_BESIDE) ||
           FAIL_ERRNO(error, ERROR_INTERNAL, "cannot start a thread");
}

bool guard_await(struct stage *stage, enum guard_step wanted, struct error *error)
{
    struct guard *guard = stage->guard;

    for (; guard->awaited < wanted; guard->awaited++) {
        thread_await(&guard->done);
        if (guard->reached == guard->awaited) {
            *error = guard->error;
            return false;
        }
    }
    if (wanted == GUARD_SEALED)
        stage->installed |= INSTALLED_VIEW | (guard->polling ? 0 : INSTALLED_WATCHES);
    return true;
}
