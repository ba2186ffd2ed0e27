#include "backends/linux/inside/network.h"

#include <net/if.h>
#include <sched.h>
#include <sys/socket.h>

static bool raise_loopback(void)
{
    const struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    const int fd CLOSING = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    return fd >= 0 && ioctl(fd, SIOCSIFFLAGS, &request) == 0;
}

bool network_isolate(struct stage *stage, struct error *error)
{
    const bool own_network = !stage->plan.network;

    if (unshare(CLONE_NEWIPC | (own_network ? CLONE_NEWNET : 0)) < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot create IPC and network namespaces");
    if (own_network && !raise_loopback())
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot bring up the namespace's loopback");
    stage->installed |=
        (getpid() == 1 ? INSTALLED_NAMESPACES : 0) | (own_network ? INSTALLED_NETWORK : 0);
    return true;
}
