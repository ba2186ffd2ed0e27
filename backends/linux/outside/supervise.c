#include "backends/linux/outside/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "backends/linux/channel.h"
#include "backends/linux/kernel.h"
#include "backends/linux/outside/terminal.h"

struct supervisor {
    int channel, signals;
    struct terminal *terminal; /* NULL without one */
    bool interrupted, stop_requested;
};

static bool is_stop(int signal)
{
    return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static void send_signal(const struct supervisor *supervisor, int signal, bool to_group)
{
    channel_send(supervisor->channel, to_group ? MESSAGE_SIGNAL_GROUP : MESSAGE_SIGNAL, signal,
                 NULL, -1);
}

static void forward_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo info;

    if (read(supervisor->signals, &info, sizeof info) != sizeof info)
        return;
    const int signal = (int)info.ssi_signo;
    if (signal == SIGCHLD || info.ssi_pid == (uint32_t)getpid())
        return;
    if (supervisor->terminal && (signal == SIGWINCH || signal == SIGCONT))
        terminal_resume(supervisor->terminal);
    if (supervisor->terminal && signal == SIGWINCH && info.ssi_code == SI_KERNEL)
        return; /* the private pty has raised its own */
    supervisor->interrupted |= signal == SIGINT;
    supervisor->stop_requested |= is_stop(signal);
    /* Whether a signal was meant for a group cannot be seen, so go by what each is used for. */
    send_signal(supervisor, signal,
                info.ssi_code == SI_KERNEL || is_stop(signal) || signal == SIGCONT ||
                    signal == SIGINT || signal == SIGQUIT);
}

/* The command has stopped, so sbx does, and the calling shell sees its job stop. */
static void mirror_stop(struct supervisor *supervisor, int signal)
{
    sigset_t only;
    sigset_t pending;

    /* Without job control nobody would continue sbx when the command goes on by itself. */
    if (!supervisor->stop_requested && !supervisor->terminal)
        return;
    supervisor->stop_requested = false;
    if (supervisor->terminal)
        terminal_suspend(supervisor->terminal);
    sigemptyset(&only);
    sigaddset(&only, signal);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);

    /* In an orphaned process group the stop is discarded, and no SIGCONT will come. */
    if (sigpending(&pending) == 0 && !sigismember(&pending, SIGCONT)) {
        if (supervisor->terminal)
            terminal_resume(supervisor->terminal);
        send_signal(supervisor, SIGCONT, true);
    }
}

/* Returns the first message that ends the run. */
static enum message_kind relay(struct supervisor *supervisor, struct message *message)
{
    for (;;) {
        struct pollfd events[2 + TERMINAL_EVENTS] = {{supervisor->channel, POLLIN, 0},
                                                     {supervisor->signals, POLLIN, 0}};
        struct terminal *terminal = supervisor->terminal;
        const int timeout = terminal ? terminal_watch(terminal, events + 2) : -1;

        if (poll(events, terminal ? COUNT(events) : 2, timeout) < 0 && errno != EINTR)
            return MESSAGE_CLOSED;
        if (events[1].revents)
            forward_signal(supervisor);
        if (terminal && !terminal_relay(terminal, events + 2))
            send_signal(supervisor, SIGTTOU, true);
        if (!events[0].revents)
            continue;
        if (channel_receive(supervisor->channel, message) != MESSAGE_STOPPED)
            return message->kind;
        mirror_stop(supervisor, message->value);
    }
}

/* A pipe's other end must see it close when the command closes it. Errors still need stderr. */
static void let_go_of_descriptors(const struct plan *plan)
{
    LIST_EACH(descriptor, &plan->descriptors)
        if (descriptor->fd != STDERR_FILENO)
            close(descriptor->fd);
}

static bool interpret(enum message_kind kind, const struct message *message,
                      struct outcome *outcome, struct error *error)
{
    if (kind == MESSAGE_FAILED)
        return FAIL(error, (enum error_code)message->value, "%s", message->text);
    if (kind != MESSAGE_ENDED && kind != MESSAGE_NOT_RUNNABLE)
        return FAIL(error, ERROR_INTERNAL, "the sandbox's keeper process was killed");

    const int status = message->value;
    outcome->kind = kind == MESSAGE_NOT_RUNNABLE ? OUTCOME_NOT_RUNNABLE
                    : WIFEXITED(status)          ? OUTCOME_EXITED
                                                 : OUTCOME_SIGNALED;
    outcome->code = kind == MESSAGE_NOT_RUNNABLE ? status
                    : WIFEXITED(status)          ? WEXITSTATUS(status)
                                                 : WTERMSIG(status);
    return true;
}

bool supervise(const struct plan *plan, int channel, int terminal, const char *program,
               struct outcome *outcome, struct error *error)
{
    struct message message;
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    const int signals CLOSING = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    struct supervisor supervisor = {.channel = channel, .signals = signals};
    if (signals < 0 || (terminal >= 0 && !(supervisor.terminal = terminal_open(plan, terminal))))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot relay signals and the terminal");

    channel_send(channel, MESSAGE_START, 0, program, -1);
    let_go_of_descriptors(plan);
    const enum message_kind last = relay(&supervisor, &message);
    if (supervisor.terminal)
        terminal_close(supervisor.terminal);
    outcome->interrupted = supervisor.interrupted;
    return interpret(last, &message, outcome, error);
}
