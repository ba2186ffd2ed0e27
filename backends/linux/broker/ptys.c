#include "backends/linux/broker/ptys.h"

#include <fcntl.h>
#include <sys/sysmacros.h>

#include "backends/linux/broker/target.h"

/* A pty's number is reused, but its node is unlinked when its master closes. */
static bool is_alive(int pty, struct stat *status)
{
    return pty >= 0 && fstat(pty, status) == 0 && status->st_nlink > 0;
}

bool ptys_include(const struct broker *broker, const struct object *device)
{
    const struct statx *wanted = &device->status;
    struct stat status;

    for (size_t i = 0; i < MOST_PTYS; i++)
        if (is_alive(broker->ptys[i], &status) && status.st_ino == wanted->stx_ino &&
            status.st_dev == makedev(wanted->stx_dev_major, wanted->stx_dev_minor))
            return true;
    return false;
}

/* Whoever unlocks a pty holds its master. */
struct answer handle_unlock_pty(const struct request *request)
{
    const int master CLOSING = target_descriptor(request, (int)argument(request, 1));
    int *ptys = request->broker->ptys;
    struct stat status;
    unsigned number;
    size_t free = 0;

    if (master < 0 || ioctl(master, TIOCGPTN, &number) < 0)
        return DECLINE;
    while (free < MOST_PTYS && is_alive(ptys[free], &status))
        free++;
    /* A pty is opened soon after it is made, so when all are taken an old one gives way. */
    int *slot = &ptys[free < MOST_PTYS ? free : number % MOST_PTYS];
    close_descriptor(slot);
    *slot = ioctl(master, TIOCGPTPEER, O_PATH | O_CLOEXEC);
    return DECLINE;
}
