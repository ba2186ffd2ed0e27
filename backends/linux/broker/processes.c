/* Rung 2: calls that act on another process by its id, which must be one of the run's. */
#include <dirent.h>
#include <stdlib.h>

#include "backends/linux/broker/target.h"

/* The keeper adopts orphans, so every process of the run descends from it. */
static bool is_inside(pid_t pid)
{
    const pid_t keeper = getpid();

    while (pid > 1)
        if ((pid = (pid_t)process_status(pid, "PPid:", 10)) == keeper)
            return true;
    return false;
}

/* The run has sessions of its own, so one member tells for a whole group. */
static pid_t find_member(pid_t group)
{
    DIR *proc = getpgid(group) == group ? NULL : opendir("/proc");
    const struct dirent *entry;
    pid_t member = group;

    while (proc && (entry = readdir(proc))) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && getpgid(pid) == group)
            member = pid;
    }
    if (proc)
        closedir(proc);
    return member;
}

static struct answer check_process(pid_t pid)
{
    if (pid == 0 || is_inside(pid))
        return CONTINUE;
    return refuse(getpgid(pid) < 0 ? ESRCH : EPERM);
}

static struct answer check_group(pid_t group)
{
    return check_process(group > 0 ? find_member(group) : group);
}

struct answer handle_process(const struct request *request)
{
    return check_process((pid_t)argument(request, 1));
}

/* setpriority and ioprio_set both number process, group and user in a row, from `implied`. */
struct answer handle_priority(const struct request *request)
{
    const long which = (long)(int)argument(request, 1) - request->call->implied;
    const pid_t who = (pid_t)argument(request, 2);

    return which == PRIO_PROCESS ? check_process(who)
           : which == PRIO_PGRP  ? check_group(who)
                                 : refuse(EPERM);
}

struct answer handle_signal(const struct request *request)
{
    const pid_t pid = (pid_t)extra(request, 0);

    if (pid == -1 || pid == INT_MIN)
        return refuse(EPERM);
    return pid < 0 ? check_group(-pid) : check_process(pid);
}

/* From within the keeper's group, kill(0) would reach it. */
struct answer handle_setpgid(const struct request *request)
{
    return (pid_t)argument(request, 2) == getpgrp() ? refuse(EPERM) : CONTINUE;
}
