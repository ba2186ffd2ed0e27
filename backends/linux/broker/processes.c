/* Rung 2: calls that act on another process by its id, which must be one of the run's. */
#include "backends/linux/broker/target.h"

struct search {
    pid_t group, member;
};

static void note_member(pid_t pid, void *context)
{
    struct search *search = context;

    if (getpgid(pid) == search->group)
        search->member = pid;
}

/* The run has sessions of its own, so one member tells for a whole group. */
static pid_t find_member(pid_t group)
{
    struct search search = {group, group};

    if (getpgid(group) != group)
        processes_visit(note_member, &search);
    return search.member;
}

static struct answer check_process(pid_t pid)
{
    if (pid == 0 || process_is_inside(pid))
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
