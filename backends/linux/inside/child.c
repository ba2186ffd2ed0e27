#include "backends/linux/inside/child.h"

#include <errno.h>
#include <sched.h>

#include "backends/linux/inside/streams.h"

static int lead_group(void *unused)
{
    return setpgid(0, 0);
}

/*
 * The command leads its process group only if sbx did: setsid() and shells behave by that.
 * Otherwise the leader is a process that exits at once, whose group lasts while it is a zombie.
 */
static pid_t found_group(const struct plan *plan)
{
    static _Alignas(16) char stack[16 << 10];
    const int flags = CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS | SIGCHLD;

    return plan->leads_group ? 0 : clone(lead_group, stack + sizeof stack, flags, NULL);
}

static bool confine(struct stage *stage, pid_t group, struct error *error)
{
    if (setpgid(0, group) < 0 ||
        (stage->pty_slave >= 0 && tcsetpgrp(stage->pty_slave, getpgrp()) < 0))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot set up the command's process group");
    setrlimit(RLIMIT_NOFILE, &stage->open_files);
    if (stage->plan.ignores_children)
        signal(SIGCHLD, SIG_IGN);
    return landlock_enter_inner(stage, error) && filter_install(stage, error);
}

static bool execute(const struct stage *stage, int channel, struct error *error)
{
    const struct plan *plan = &stage->plan;
    struct message message;

    channel_send(channel, MESSAGE_READY, (int)stage->installed, NULL, stage->listener);
    if (channel_receive(channel, &message) != MESSAGE_START)
        return true;
    if (chdir(plan->directory) < 0)
        return FAIL_ERRNO(error, ERROR_USAGE, "cannot enter %s (choose another with --chdir)",
                          plan->directory);
    sigprocmask(SIG_SETMASK, &plan->blocked, NULL);
    execvpe(message.text, plan->arguments, plan->environment);
    channel_send(channel, MESSAGE_NOT_RUNNABLE, errno, NULL, -1);
    return true;
}

bool child_start(struct stage *stage, struct error *error)
{
    const pid_t group = found_group(&stage->plan);
    struct message message;
    int ends[2];

    if (group < 0 || !channel_pair(ends) || (stage->command = fork()) < 0)
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot start the command's process");
    if (stage->command == 0) {
        close(ends[0]);
        close(stage->channel);
        if (!confine(stage, group, error) || !execute(stage, ends[1], error))
            channel_send(ends[1], MESSAGE_FAILED, (int)error->code, error->message, -1);
        _exit(1);
    }
    close(ends[1]);
    stage->command_channel = ends[0];
    streams_let_go(stage);

    if (channel_receive(ends[0], &message) == MESSAGE_FAILED)
        return FAIL(error, (enum error_code)message.value, "%s", message.text);
    if (message.kind != MESSAGE_READY)
        return FAIL(error, ERROR_NO_BACKEND, "the command's process was killed during set-up");
    stage->installed = (unsigned)message.value;
    stage->listener = message.fd;
    return true;
}
