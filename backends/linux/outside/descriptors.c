#include "backends/linux/outside/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "backends/linux/rights.h"

static int socket_option(int fd, int name)
{
    int value = -1;
    socklen_t size = sizeof value;

    getsockopt(fd, SOL_SOCKET, name, &value, &size);
    return value;
}

static enum inheritance classify_socket(const struct plan *plan, int fd)
{
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;

    if (socket_option(fd, SO_DOMAIN) == AF_UNIX)
        return plan->abi < ABI_UNIX_PATHS && socket_option(fd, SO_TYPE) == SOCK_DGRAM
                   ? INHERIT_UNBOUND
                   : INHERIT_STREAM;
    if (plan->network)
        return INHERIT_STREAM;
    const bool settled = getpeername(fd, (struct sockaddr *)&peer, &size) == 0 ||
                         socket_option(fd, SO_ACCEPTCONN) == 1;
    return socket_option(fd, SO_PROTOCOL) == IPPROTO_TCP && settled ? INHERIT_TCP : INHERIT_UNBOUND;
}

/* Streams on one terminal share the private pty; any other terminal is just a device. */
static bool is_first_terminal(struct plan *plan, int fd)
{
    const struct inherited *first = plan_inherits(plan, INHERIT_TERMINAL);
    unsigned device;
    unsigned first_device;
    int packet_mode;

    if (ioctl(fd, TIOCGDEV, &device) < 0 || ioctl(fd, TIOCGPKT, &packet_mode) == 0)
        return false; /* not a terminal, or a pty's master */
    if (first)
        return ioctl(first->fd, TIOCGDEV, &first_device) == 0 && device == first_device;
    return tcgetattr(fd, &plan->modes) == 0 && ioctl(fd, TIOCGWINSZ, &plan->window) == 0;
}

/*
 * /proc/self/fd reopens a file on the host's mount, where rung 1's carve-outs are not mounted and
 * Landlock knows only the trees around them.
 */
static unsigned gained_by_reopening(const struct plan *plan, const char *path)
{
    const struct rule *rule = rules_decide(&plan->rules, path);
    const unsigned allowed = rule_is_private(rule) ? 0 : rights_of(rule);
    unsigned reachable = 0;

    while (rule != plan->rules.items) {
        rule = &plan->rules.items[rule->parent];
        reachable |= rule_is_private(rule) ? 0 : rights_of(rule);
    }
    return plan->rung == RUNG_1 ? reachable & ~allowed : 0;
}

/* What Landlock does not govern reopens in the other direction, if its owner and mode allow. */
static enum inheritance classify_unnamed(const struct inherited *descriptor,
                                         const struct stat *status)
{
    const int seals = fcntl(descriptor->fd, F_GET_SEALS);

    if (descriptor->access == O_RDWR)
        return INHERIT_STREAM;
    if (S_ISFIFO(status->st_mode) && descriptor->at.path[0] != '/' && status->st_uid == geteuid())
        return INHERIT_PIPE;
    return starts_with(descriptor->at.path, "/memfd:") && !(seals & F_SEAL_WRITE) ? INHERIT_MEMORY
                                                                                  : INHERIT_STREAM;
}

/* With both ends, as of make's job server, there is nothing to gain. */
static void pass_whole_pipes(struct plan *plan)
{
    LIST_EACH(one, &plan->descriptors)
        LIST_EACH(other, &plan->descriptors)
            if (one->kind == INHERIT_PIPE && one->access != other->access &&
                one->at.device == other->at.device && one->at.inode == other->at.inode)
                one->kind = INHERIT_STREAM;
}

static bool classify_file(const struct plan *plan, struct inherited *descriptor,
                          const struct stat *status, struct error *error)
{
    char path[PATH_MAX];
    const ssize_t length = readlink(format("/proc/self/fd/%d", descriptor->fd), path, sizeof path);

    if (length < 0)
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot inspect descriptor %d", descriptor->fd);
    descriptor->at = path_location(substring(path, (size_t)length), status);
    if (path[0] != '/' || status->st_nlink == 0) {
        descriptor->kind = classify_unnamed(descriptor, status);
        return true;
    }
    descriptor->kind = INHERIT_FILE;
    if (!S_ISREG(status->st_mode))
        return true;

    const unsigned gained = gained_by_reopening(plan, descriptor->at.path);
    if (descriptor->access == O_RDONLY && (gained & RIGHT_WRITE))
        descriptor->kind = INHERIT_DETACH;
    /* Reopening this one would lose its place in the file for the caller. */
    if (descriptor->access == O_WRONLY && (gained & RIGHT_READ) &&
        !rule_is_private(rules_decide(&plan->rules, descriptor->at.path)))
        return FAIL(error, ERROR_USAGE,
                    "descriptor %d writes to %s, which the command may not read but could through "
                    "it; send the output through a pipe, as in | cat >FILE",
                    descriptor->fd, descriptor->at.path);
    return true;
}

static bool inspect(struct plan *plan, int fd, struct error *error)
{
    const int flags = fcntl(fd, F_GETFL);
    struct inherited descriptor = {.fd = fd, .access = flags & O_ACCMODE};
    struct stat status;

    if (flags < 0 || fstat(fd, &status) < 0)
        return FAIL_ERRNO(error, ERROR_USAGE, "descriptor %d", fd);
    if (S_ISDIR(status.st_mode) || (flags & O_PATH))
        return FAIL(error, ERROR_USAGE,
                    "descriptor %d is a directory or a bare path, which would lead around the "
                    "rules; grant the path with --read or --write instead",
                    fd);
    descriptor.at = path_location(NULL, &status);
    if (S_ISSOCK(status.st_mode))
        descriptor.kind = classify_socket(plan, fd);
    else if (S_ISCHR(status.st_mode) && is_first_terminal(plan, fd))
        descriptor.kind = INHERIT_TERMINAL;
    else if (!classify_file(plan, &descriptor, &status, error))
        return false;
    LIST_ADD(&plan->descriptors, descriptor);
    return true;
}

static int compare_numbers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool descriptors_inspect(struct plan *plan, const descriptor_list *kept, struct error *error)
{
    descriptor_list all = {0};

    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        LIST_ADD(&all, fd);
    LIST_EACH(fd, kept)
        LIST_ADD(&all, *fd);
    LIST_SORT(&all, compare_numbers);
    LIST_EACH(fd, &all)
        if ((fd == all.items || fd[-1] != *fd) && !inspect(plan, *fd, error))
            return false;
    pass_whole_pipes(plan);
    return true;
}
