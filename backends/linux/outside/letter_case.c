#include "backends/linux/outside/letter_case.h"

#include <ctype.h>
#include <dirent.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

/* NULL if the text has no letter from `start` on. */
static const char *respell(const char *path, size_t start)
{
    char *other = format("%s", path);

    for (char *letter = other + strlen(other); letter-- > other + start;) {
        if (isalpha((unsigned char)*letter)) {
            *letter ^= 'a' ^ 'A';
            return other;
        }
    }
    return NULL;
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;

    return other && lstat(other, &b) == 0 && lstat(path, &a) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* By its flag or its type, or else by trying one of its entries. */
static bool directory_ignores_case(const char *path)
{
    enum { EXFAT_MAGIC = 0x2011bab0 };
    DIR *directory = opendir(path);
    const struct dirent *entry;
    const char *other = NULL;
    struct statfs type;
    int flags = 0;

    if (!directory)
        return false;
    ioctl(dirfd(directory), FS_IOC_GETFLAGS, &flags);
    bool ignores = (flags & FS_CASEFOLD_FL) ||
                   (fstatfs(dirfd(directory), &type) == 0 &&
                    (type.f_type == MSDOS_SUPER_MAGIC || type.f_type == EXFAT_MAGIC));
    while (!ignores && !other && (entry = readdir(directory))) {
        const char *child = path_join(path, entry->d_name);
        ignores = is_same_file(child, other = respell(child, strlen(path)));
    }
    closedir(directory);
    return ignores;
}

bool letter_case_is_ignored(const struct location *at)
{
    const char *existing = at->path;
    struct stat status;

    if (at->node != NODE_ABSENT)
        return is_same_file(at->path, respell(at->path, 0));
    while (lstat(existing, &status) < 0)
        existing = path_parent(existing);
    return directory_ignores_case(existing);
}
