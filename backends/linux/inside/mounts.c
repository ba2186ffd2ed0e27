#include "backends/linux/inside/mounts.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include "backends/linux/kernel.h"

int mounts_create(const char *type, const char *option, const char *value, unsigned attributes)
{
    const int context CLOSING = fsopen(type, FSOPEN_CLOEXEC);

    if (context < 0 || (option && fsconfig(context, FSCONFIG_SET_STRING, option, value, 0) < 0) ||
        fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) < 0)
        return -1;
    return fsmount(context, FSMOUNT_CLOEXEC, attributes);
}

int mounts_clone(int directory, const char *path, unsigned attributes)
{
    struct mount_attr change = {.attr_set = attributes};
    const int tree = open_tree(directory, path,
                               OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_EMPTY_PATH |
                                   AT_SYMLINK_NOFOLLOW);

    if (tree < 0 || !attributes ||
        mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) == 0)
        return tree;
    close(tree);
    return -1;
}

int mounts_open(int directory, const char *path)
{
    const struct open_how how = {.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC,
                                 .resolve = RESOLVE_NO_SYMLINKS};

    return (int)syscall(SYS_openat2, directory, path, &how, sizeof how);
}

bool mounts_attach(int tree, int target)
{
    return tree >= 0 && target >= 0 &&
           move_mount(tree, "", target, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0;
}

bool mounts_freeze(int mount)
{
    struct mount_attr change = {.attr_set = MOUNT_ATTR_RDONLY};
    return mount_setattr(mount, "", AT_EMPTY_PATH, &change, sizeof change) == 0;
}

bool same_file(int fd, const struct location *at, struct error *error)
{
    struct stat status;

    if (fstat(fd, &status) == 0 && status.st_dev == at->device && status.st_ino == at->inode &&
        path_location(at->path, &status).node == at->node)
        return true;
    return FAIL(error, ERROR_INTERNAL, "%s was replaced while the sandbox was starting", at->path);
}
