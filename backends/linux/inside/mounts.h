/*
 * The mount API, in the few shapes that sbx uses. Failures return -1 or false, with errno.
 * By system call number: glibc has wrappers only from 2.36.
 */
#pragma once

#include <linux/mount.h>
#include <stdbool.h>

#include "lib/error.h"
#include "lib/path.h"

enum {
    MOUNT_WRITABLE = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV,
    MOUNT_READ_ONLY = MOUNT_WRITABLE | MOUNT_ATTR_RDONLY,
    MOUNT_DEVICE = MOUNT_ATTR_NOSUID | MOUNT_ATTR_RDONLY, /* usable, but its mode is fixed */
};

/* A new detached file system. `option` and `value` may be NULL. */
int mounts_create(const char *type, const char *option, const char *value, unsigned attributes);

/* A detached copy of the tree, submounts included, with the attributes added throughout. */
int mounts_clone(int directory, const char *path, unsigned attributes);

/* The same without submounts, where the kernel allows that. */
int mounts_clone_alone(int directory);

/* An O_PATH descriptor, following no symlink, not even a last one. */
int mounts_open(int directory, const char *path);

bool mounts_attach(int tree, int target);
bool mounts_freeze(int mount);

/* No mount event reaches this namespace any more. */
bool mounts_make_private(void);

/* Makes the mount the root. The old one lies on top of it, until it is dropped. */
bool mounts_pivot(int root);
bool mounts_drop_old_root(void);

/* Paths are resolved once: stage 2 insists on finding the same file. */
bool same_file(int fd, const struct location *at, struct error *error);
