#include "backends/linux/broker/target.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>

enum { SMALLEST_PAGE = 4096 };

bool target_read(const struct request *request, uint64_t address, void *buffer, size_t size)
{
    const struct iovec here = {buffer, size};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process
    const struct iovec there = {(void *)(uintptr_t)address, size};

    errno = EFAULT;
    return process_vm_readv(request->thread, &here, 1, &there, 1, 0) == (ssize_t)size;
}

bool target_read_string(const struct request *request, uint64_t address, char *buffer, size_t size)
{
    /* A page at a time, for the next one may not be mapped. */
    for (size_t done = 0; done < size;) {
        const size_t to_page_end = SMALLEST_PAGE - (address + done) % SMALLEST_PAGE;
        const size_t part = to_page_end < size - done ? to_page_end : size - done;
        if (!target_read(request, address + done, buffer + done, part))
            return false;
        if (memchr(buffer + done, '\0', part))
            return true;
        done += part;
    }
    errno = ENAMETOOLONG;
    return false;
}

int target_descriptor(const struct request *request, int fd)
{
    int process CLOSING = (int)syscall(SYS_pidfd_open, request->thread, 0);

    if (process < 0) /* not the thread that leads its process */
        process = (int)syscall(SYS_pidfd_open, process_status(request->thread, "Tgid:", 10), 0);
    return process < 0 ? -1 : (int)syscall(SYS_pidfd_getfd, process, fd, 0);
}

void target_adopt_umask(const struct request *request)
{
    const long mask = process_status(request->thread, "Umask:", 8);
    umask(mask < 0 ? 077 : (mode_t)mask);
}
