#include "backends/linux/inside/streams.h"

#include <fcntl.h>
#include <stdlib.h>

#include "backends/linux/inside/mounts.h"

static void close_between(int first, int last, int spared)
{
    if (first <= spared && spared <= last) {
        close_between(first, spared - 1, -1);
        close_between(spared + 1, last, -1);
    } else if (first <= last) {
        if (last == INT_MAX)
            closefrom(first);
        else
            for (int fd = first; close_range((unsigned)fd, (unsigned)last, 0) < 0 && fd <= last;
                 fd++)
                close(fd);
    }
}

void streams_close_others(const struct stage *stage)
{
    int next = 0;

    LIST_EACH(descriptor, &stage->plan.descriptors) {
        close_between(next, descriptor->fd - 1, stage->channel);
        next = descriptor->fd + 1;
    }
    close_between(next, INT_MAX, stage->channel);
    fcntl(stage->channel, F_SETFD, FD_CLOEXEC);
}

static bool detach(const struct inherited *descriptor, struct error *error)
{
    const int tree CLOSING = mounts_clone(AT_FDCWD, descriptor->at.path, MOUNT_READ_ONLY);
    const int fd CLOSING =
        tree < 0 ? -1 : open(format("/proc/self/fd/%d", tree), O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot mount %s read-only for descriptor %d",
                          descriptor->at.path, descriptor->fd);
    lseek(fd, lseek(descriptor->fd, 0, SEEK_CUR), SEEK_SET);
    return same_file(fd, &descriptor->at, error) &&
           (dup2(fd, descriptor->fd) >= 0 || FAIL_ERRNO(error, ERROR_INTERNAL, "dup2"));
}

bool streams_detach(const struct stage *stage, struct error *error)
{
    LIST_EACH(descriptor, &stage->plan.descriptors)
        if (descriptor->kind == INHERIT_DETACH && !detach(descriptor, error))
            return false;
    return true;
}

static bool open_pipe(const struct stage *stage, const struct inherited *descriptor)
{
    const int flags = fcntl(descriptor->fd, F_GETFL);
    const bool writes = descriptor->access == O_WRONLY;
    int ends[2];

    /* Streams that shared a pipe still do, so that their order is kept. */
    for (const struct inherited *earlier = stage->plan.descriptors.items; earlier < descriptor;
         earlier++)
        if (earlier->kind == INHERIT_PIPE && earlier->at.inode == descriptor->at.inode)
            return dup2(earlier->fd, descriptor->fd) >= 0;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return false;
    const int ours CLOSING = ends[writes];
    const int theirs CLOSING = ends[!writes];
    return fcntl(ours, F_SETFL, flags & O_NONBLOCK) == 0 && dup2(ours, descriptor->fd) >= 0 &&
           channel_send(stage->channel, MESSAGE_PIPE, descriptor->fd, NULL, theirs);
}

bool streams_open_pipes(const struct stage *stage, struct error *error)
{
    LIST_EACH(descriptor, &stage->plan.descriptors)
        if (descriptor->kind == INHERIT_PIPE && !open_pipe(stage, descriptor))
            return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot make a pipe");
    return true;
}

static bool open_terminal(struct stage *stage)
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;

    stage->pty_master = posix_openpt(flags);
    if (stage->pty_master < 0 || unlockpt(stage->pty_master) < 0)
        return false;
    const int slave = stage->pty_slave = ioctl(stage->pty_master, TIOCGPTPEER, flags);
    if (slave < 0 || ioctl(slave, TIOCSWINSZ, &stage->plan.window) < 0 ||
        ioctl(slave, TIOCSCTTY, 0) < 0)
        return false;
    LIST_EACH(descriptor, &stage->plan.descriptors)
        if (descriptor->kind == INHERIT_TERMINAL && dup2(slave, descriptor->fd) < 0)
            return false;
    return true;
}

bool streams_open_terminal(struct stage *stage, struct error *error)
{
    return !plan_inherits(&stage->plan, INHERIT_TERMINAL) || open_terminal(stage) ||
           FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot open a private terminal");
}

void streams_let_go(const struct stage *stage)
{
    LIST_EACH(descriptor, &stage->plan.descriptors)
        close(descriptor->fd);
    close_descriptor(&stage->pty_master);
}
