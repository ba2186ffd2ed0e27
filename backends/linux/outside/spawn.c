#include "backends/linux/outside/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/linux/channel.h"
#include "lib/file.h"

/* Shared with the child, which runs on the supervisor's memory until it has executed. */
struct launch {
    enum rung rung;
    int channel;
    char *arguments[3];
    const char *user_map, *group_map;
    const char *failed_step;
    int reason;
};

static bool map_identity(const struct launch *launch)
{
    return file_write("/proc/self/uid_map", launch->user_map) &&
           file_write("/proc/self/setgroups", "deny") &&
           file_write("/proc/self/gid_map", launch->group_map);
}

/* An exec drops an ordinary user's capabilities, unless they are ambient. */
static bool keep_capabilities(void)
{
    static const unsigned needed[] = {CAP_SYS_ADMIN, CAP_NET_ADMIN, CAP_SETPCAP,
                                      CAP_DAC_READ_SEARCH};
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2];

    if (syscall(SYS_capget, &header, sets) < 0)
        return false;
    sets[0].inheritable = sets[0].permitted;
    if (syscall(SYS_capset, &header, sets) < 0)
        return false;
    for (size_t i = 0; i < COUNT(needed); i++)
        if (prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, needed[i], 0, 0) < 0)
            return false;
    return true;
}

static const char *reexecute(const struct launch *launch)
{
    static char *const no_environment[] = {NULL};

    if (launch->rung == RUNG_1 && !map_identity(launch))
        return "map the user into a user namespace";
    if (launch->rung == RUNG_1 && !keep_capabilities())
        return "use capabilities in a user namespace";
    /* Out of the caller's process group and away from its terminal, for good. */
    if (setsid() >= 0 && fcntl(launch->channel, F_SETFD, 0) == 0)
        execve("/proc/self/exe", launch->arguments, no_environment);
    return "re-execute /proc/self/exe";
}

static int child(void *argument)
{
    struct launch *launch = argument;

    launch->failed_step = reexecute(launch);
    launch->reason = errno;
    return 1;
}

/* Stage 2 starts with every signal blocked, and stays so. */
static pid_t clone_blocked(struct launch *launch, sigset_t *blocked)
{
    static _Alignas(16) char stack[32 << 10];
    const int namespaces = launch->rung == RUNG_1 ? CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID : 0;
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, blocked);
    const pid_t pid =
        clone(child, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD | namespaces, launch);
    if (pid < 0) {
        launch->failed_step = namespaces ? "create namespaces" : "start a process";
        launch->reason = errno;
    }
    sigprocmask(SIG_SETMASK, blocked, NULL);
    return pid;
}

bool spawn_keeper(struct plan *plan, struct keeper *keeper, struct error *error)
{
    int ends[2];

    if (!channel_pair(ends))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot make a socket pair");
    /* So that READY tells the command's pid, as this namespace numbers it. */
    setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int));
    struct launch launch = {
        .rung = plan->rung,
        .channel = ends[1],
        .arguments = {format(STAGE2_NAME), format("%d", ends[1])},
        .user_map = format("%u %u 1", geteuid(), geteuid()),
        .group_map = format("%u %u 1", getegid(), getegid()),
    };
    plan->ignores_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    plan->leads_group = getpgrp() == getpid();
    *keeper = (struct keeper){clone_blocked(&launch, &plan->blocked), ends[0]};
    close(ends[1]);
    if (!launch.failed_step)
        return true;

    close(ends[0]);
    if (keeper->pid > 0)
        waitpid(keeper->pid, NULL, 0);
    signal(SIGCHLD, plan->ignores_children ? SIG_IGN : SIG_DFL);
    errno = launch.reason;
    /* Being out of processes for a moment says nothing about the host. */
    return FAIL_ERRNO(error, errno == EAGAIN || errno == ENOMEM ? ERROR_INTERNAL : ERROR_NO_BACKEND,
                      "cannot %s", launch.failed_step);
}
