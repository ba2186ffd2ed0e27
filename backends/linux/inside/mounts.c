#include "backends/linux/inside/mounts.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include "backends/linux/kernel.h"

int mounts_create(const char *type, const char *option, const char *value, unsigned attributes)
{
    const int context CLOSING = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC);

    if (context < 0 ||
        (option && syscall(SYS_fsconfig, context, FSCONFIG_SET_STRING, option, value, 0) < 0) ||
        syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) < 0)
        return -1;
    return (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, attributes);
}

static int clone_tree(int directory, const char *path, unsigned flags)
{
    return (int)syscall(SYS_open_tree, directory, path,
                        OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW |
                            flags);
}

static bool add_attributes(int mount, unsigned attributes, unsigned flags)
{
    const struct mount_attr change = {.attr_set = attributes};

    return syscall(SYS_mount_setattr, mount, "", AT_EMPTY_PATH | flags, &change, sizeof change) ==
           0;
}

int mounts_clone(int directory, const char *path, unsigned attributes)
{
    const int tree = clone_tree(directory, path, AT_RECURSIVE);

    if (tree < 0 || !attributes || add_attributes(tree, attributes, AT_RECURSIVE))
        return tree;
    close(tree);
    return -1;
}

int mounts_clone_alone(int directory)
{
    const int alone = clone_tree(directory, "", 0);
    return alone >= 0 ? alone : mounts_clone(directory, "", 0);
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
           syscall(SYS_move_mount, tree, "", target, "",
                   MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0;
}

bool mounts_freeze(int mount)
{
    return add_attributes(mount, MOUNT_ATTR_RDONLY, 0);
}

bool mounts_make_private(void)
{
    return syscall(SYS_mount, NULL, "/", NULL, (unsigned long)(MS_REC | MS_PRIVATE), NULL) == 0;
}

bool mounts_pivot(int root)
{
    return fchdir(root) == 0 && syscall(SYS_pivot_root, ".", ".") == 0;
}

bool mounts_drop_old_root(void)
{
    enum { DETACH = 2 };
    return syscall(SYS_umount2, ".", DETACH) == 0;
}

bool same_file(int fd, const struct location *at, struct error *error)
{
    struct stat status;

    if (fstat(fd, &status) == 0 && status.st_dev == at->device && status.st_ino == at->inode &&
        path_location(at->path, &status).node == at->node)
        return true;
    return FAIL(error, ERROR_INTERNAL, "%s was replaced while the sandbox was starting", at->path);
}
