#include "backends/linux/inside/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "backends/linux/inside/deadline.h"
#include "backends/linux/inside/network.h"
#include "backends/linux/inside/streams.h"
#include "lib/clock.h"

bool keeper_adopt_orphans(struct stage *stage, struct error *error)
{
    stage->children = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    return (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 &&
            (stage->children >= 0 || stage->plan.abi >= ABI_SCOPES)) ||
           FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot keep track of descendants");
}

static void pass_signal(const struct stage *stage, const struct message *message)
{
    pid_t group = stage->pty_slave >= 0 ? tcgetpgrp(stage->pty_slave) : -1;
    const pid_t own = getpgid(stage->command);

    /* A stopped shell must go on even if one of its jobs has the terminal. */
    if (message->kind == MESSAGE_SIGNAL_GROUP && message->value == SIGCONT && own > 1 &&
        own != group)
        killpg(own, SIGCONT);
    group = group > 1 ? group : own;
    if (message->kind == MESSAGE_SIGNAL || group <= 1 || killpg(group, message->value) < 0)
        kill(stage->command, message->value);
}

/* Returns whether the command has ended. */
static bool reap(const struct stage *stage, int signals, int *status)
{
    struct signalfd_siginfo info;
    pid_t pid;

    (void)!read(signals, &info, sizeof info);
    while ((pid = waitpid(-1, status, WNOHANG | WUNTRACED | WCONTINUED | __WALL)) > 0) {
        if (pid != stage->command)
            continue;
        if (WIFEXITED(*status) || WIFSIGNALED(*status))
            return true;
        channel_send(stage->channel, WIFSTOPPED(*status) ? MESSAGE_STOPPED : MESSAGE_CONTINUED,
                     WSTOPSIG(*status), NULL, -1);
    }
    return false;
}

static void serve(struct stage *stage, int signals)
{
    struct pollfd events[] = {
        {signals, POLLIN, 0}, {stage->channel, POLLIN, 0}, {stage->factory, POLLIN, 0}};
    struct message message;

    while (poll(events, COUNT(events), deadline_check(stage)) >= 0 || errno == EINTR) {
        if (events[0].revents && reap(stage, signals, &stage->outcome.status)) {
            stage->outcome.usage.wall = clock_now() - stage->started;
            if (stage->outcome.ending == ENDING_NOT_STARTED)
                stage->outcome.ending = ENDING_EXITED;
            return;
        }
        if (events[2].revents && !network_make_socket(stage))
            events[2].fd = -1;
        if (!events[1].revents)
            continue;
        if (channel_receive(stage->channel, &message) == MESSAGE_CLOSED)
            break;
        pass_signal(stage, &message);
    }
}

static sigset_t child_signal(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    return set;
}

bool keeper_run(struct stage *stage, struct error *error)
{
    const sigset_t children = child_signal();

    if (!stage->running)
        return true;
    streams_let_go(stage);

    const int signals CLOSING = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signals < 0)
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot watch the command");
    serve(stage, signals);
    return true;
}

static void kill_children(int children)
{
    char list[4096];
    const ssize_t size = pread(children, list, sizeof list - 1, 0);
    char *end;

    list[size > 0 ? size : 0] = '\0';
    /* Each number ends with a space, so one that the buffer cut short is left for the next round.
     */
    for (long pid = strtol(list, &end, 10); pid > 0 && *end == ' '; pid = strtol(end, &end, 10))
        kill((pid_t)pid, SIGKILL);
}

void keeper_kill(const struct stage *stage)
{
    if (stage->signals_scoped || getpid() == 1)
        kill(-1, SIGKILL); /* all at once, and only within this Landlock domain or namespace */
    else
        kill_children(stage->children); /* each death hands its orphans to the keeper */
}

void keeper_kill_all(const struct stage *stage)
{
    const struct timespec moment = {0, 1000000};
    const sigset_t children = child_signal();

    /* Never a blocking wait: a child that another process traces cannot be reaped before it. */
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
        if (reaped > 0)
            continue;
        keeper_kill(stage);
        sigtimedwait(&children, NULL, &moment);
    }
}
