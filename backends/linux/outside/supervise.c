#include "backends/linux/outside/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>

#include "backends/linux/channel.h"
#include "backends/linux/kernel.h"
#include "backends/linux/outside/terminal.h"
#include "lib/clock.h"

enum {
    EVENT_CHANNEL,
    EVENT_SIGNALS,
    EVENT_TERMINAL,
    EVENT_PIPES = EVENT_TERMINAL + TERMINAL_EVENTS
};

struct supervisor {
    int channel, signals;
    struct terminal *terminal; /* NULL without one */
    int64_t give_up;           /* when to stop delivering output, or 0 */
    int winding_down;          /* the network relay's, until it is done; else -1 */
    pipe_list *pipes;
    struct pollfd *events;
    bool interrupted, stop_requested;
    bool ended; /* the command has, but its output is still on the way */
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

/* Returns false for a signal that would have ended a command that is still writing. */
static bool forward_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo info;

    if (read(supervisor->signals, &info, sizeof info) != sizeof info)
        return true;
    const int signal = (int)info.ssi_signo;
    const bool is_wake_up = signal == SIGCONT && info.ssi_code > 0 && info.ssi_code != SI_KERNEL;
    if (signal == SIGCHLD || info.ssi_pid == (uint32_t)getpid() ||
        (signal == SIGIO && info.ssi_code > 0))
        return true;
    if (supervisor->ended)
        return signal != SIGINT && signal != SIGTERM && signal != SIGHUP && signal != SIGQUIT;
    if (supervisor->terminal && (signal == SIGWINCH || signal == SIGCONT))
        terminal_resume(supervisor->terminal);
    /* For a resize, the private pty has raised its own. */
    if (is_wake_up || (supervisor->terminal && signal == SIGWINCH && info.ssi_code == SI_KERNEL))
        return true;
    supervisor->interrupted |= signal == SIGINT;
    supervisor->stop_requested |= is_stop(signal);
    /* Whether a signal was meant for a group cannot be seen, so go by what each is used for. */
    send_signal(supervisor, signal,
                info.ssi_code == SI_KERNEL || is_stop(signal) || signal == SIGCONT ||
                    signal == SIGINT || signal == SIGQUIT);
    return true;
}

/* Stops until SIGCONT, which the next message from the keeper also raises. */
static void stop_self(int channel, int signal)
{
    const struct timespec now = {0, 0};
    sigset_t only;

    sigemptyset(&only);
    sigaddset(&only, signal);
    raise(signal);
    fcntl(channel, F_SETOWN, getpid());
    fcntl(channel, F_SETSIG, SIGCONT);
    fcntl(channel, F_SETFL, O_ASYNC);
    if (poll(&(struct pollfd){channel, POLLIN, 0}, 1, 0) > 0)
        sigtimedwait(&only, NULL, &now);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
    fcntl(channel, F_SETFL, 0);
}

/* The command has stopped, so sbx does, and the calling shell sees its job stop. */
static void mirror_stop(struct supervisor *supervisor, int signal)
{
    sigset_t pending;

    if (!supervisor->stop_requested && !supervisor->terminal)
        return; /* no shell is watching */
    supervisor->stop_requested = false;
    if (supervisor->terminal)
        terminal_suspend(supervisor->terminal);
    stop_self(supervisor->channel, is_stop(signal) ? signal : SIGTSTP);

    if (sigpending(&pending) < 0 || sigismember(&pending, SIGCONT))
        return;
    /* In an orphaned process group the stop is discarded, as the command's would have been. */
    if (supervisor->terminal)
        terminal_resume(supervisor->terminal);
    if (is_stop(signal))
        send_signal(supervisor, SIGCONT, true);
}

/* Waits once, and relays whatever is ready except a message. */
static bool turn(struct supervisor *supervisor)
{
    struct pollfd *events = supervisor->events;
    struct terminal *terminal = supervisor->terminal;
    const pipe_list *pipes = supervisor->pipes;

    events[EVENT_CHANNEL] = (struct pollfd){
        supervisor->ended ? supervisor->winding_down : supervisor->channel, POLLIN, 0};
    events[EVENT_SIGNALS] = (struct pollfd){supervisor->signals, POLLIN, 0};
    for (size_t i = 0; i < TERMINAL_EVENTS; i++)
        events[EVENT_TERMINAL + i].fd = -1;
    const int timeout = terminal              ? terminal_watch(terminal, events + EVENT_TERMINAL)
                        : supervisor->give_up ? GRACE_MS / 10
                                              : -1;
    for (size_t i = 0; i < pipes->count; i++)
        pipe_watch(&pipes->items[i], events + EVENT_PIPES + i * PIPE_EVENTS);

    if (poll(events, EVENT_PIPES + pipes->count * PIPE_EVENTS, timeout) < 0)
        return errno == EINTR;
    if (events[EVENT_SIGNALS].revents && !forward_signal(supervisor))
        return false;
    for (size_t i = 0; i < pipes->count; i++)
        pipe_move(&pipes->items[i], events + EVENT_PIPES + i * PIPE_EVENTS);
    if (terminal && !terminal_relay(terminal, events + EVENT_TERMINAL))
        send_signal(supervisor, SIGTTOU, true);
    return true;
}

/* Returns the first message that ends the run. */
static enum message_kind relay(struct supervisor *supervisor, struct message *message)
{
    while (turn(supervisor)) {
        if (!supervisor->events[EVENT_CHANNEL].revents)
            continue;
        const enum message_kind kind = channel_receive(supervisor->channel, message);
        if (kind == MESSAGE_STOPPED)
            mirror_stop(supervisor, message->value);
        else if (kind != MESSAGE_CONTINUED)
            return kind;
    }
    return MESSAGE_CLOSED;
}

static bool is_delivering(struct supervisor *supervisor)
{
    bool waiting = false;

    if (supervisor->events[EVENT_CHANNEL].revents)
        supervisor->winding_down = -1;
    LIST_EACH(relay, supervisor->pipes)
        waiting |= pipe_finish(relay);
    return (waiting || supervisor->winding_down >= 0) &&
           (!supervisor->give_up || clock_now() < supervisor->give_up);
}

/* A command that was cut short has no last bytes that are worth waiting for on the network. */
static void finish(struct supervisor *supervisor, struct egress *egress, enum ending ending)
{
    const int winding_down = egress ? egress_wind_down(egress) : -1;

    if (supervisor->terminal)
        terminal_close(supervisor->terminal);
    supervisor->terminal = NULL;
    supervisor->ended = true;
    supervisor->winding_down = ending == ENDING_EXITED ? winding_down : -1;
    /* A reader that waits for the verdict first must get one. */
    if (ending == ENDING_TIMEOUT || ending == ENDING_CPU_LIMIT)
        supervisor->give_up = clock_now() + GRACE_MS * 1000L;
    supervisor->events[EVENT_CHANNEL].revents = 0;
    while (is_delivering(supervisor) && turn(supervisor))
        continue;
    if (egress)
        egress_finish(egress);
}

/* A pipe's other end must see it close when the command closes it. Errors still need stderr. */
static void let_go_of_descriptors(const struct plan *plan)
{
    LIST_EACH(descriptor, &plan->descriptors)
        if (descriptor->fd != STDERR_FILENO)
            close(descriptor->fd);
}

static bool interpret(const struct sandbox *sandbox, enum message_kind kind,
                      const struct message *message, struct outcome *outcome, struct error *error)
{
    if (kind != MESSAGE_ENDED) {
        /* Whatever ran has been killed with the keeper, or is about to be. */
        const bool refused = kind == MESSAGE_FAILED && message->value != ERROR_INTERNAL;
        *outcome = (struct outcome){.ending = refused ? ENDING_NOT_STARTED : ENDING_SIGNALED,
                                    .status = SIGKILL};
        return kind == MESSAGE_FAILED
                   ? FAIL(error, (enum error_code)message->value, "%s", message->text)
                   : FAIL(error, ERROR_INTERNAL, "the sandbox's keeper process was killed");
    }
    *outcome = message->outcome;
    if (outcome->ending == ENDING_NOT_STARTED)
        outcome->usage = (struct usage){0};
    else
        outcome_judge(outcome, &sandbox->plan.limits,
                      cgroup_measure(sandbox->cgroup, &outcome->usage));
    return true;
}

bool supervise(struct sandbox *sandbox, const char *program, struct outcome *outcome,
               struct error *error)
{
    struct message message;
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    const int signals CLOSING = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    struct supervisor supervisor = {
        .channel = sandbox->keeper.channel,
        .signals = signals,
        .pipes = &sandbox->pipes,
        .events = allocate(EVENT_PIPES + sandbox->pipes.count * PIPE_EVENTS, sizeof(struct pollfd)),
    };
    if (signals < 0 || (sandbox->terminal >= 0 &&
                        !(supervisor.terminal = terminal_open(&sandbox->plan, sandbox->terminal))))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot relay signals and the terminal");

    /* After the signals are blocked, so that its threads take none. */
    if (sandbox->egress && !egress_start(sandbox->egress, error))
        return false;
    LIST_EACH(relay, &sandbox->pipes)
        pipe_begin(relay);
    const int cpu_usage CLOSING = cgroup_open_cpu_usage(sandbox->cgroup);
    channel_send(supervisor.channel, MESSAGE_START, 0, program, cpu_usage);
    let_go_of_descriptors(&sandbox->plan);
    const enum message_kind last = relay(&supervisor, &message);
    const bool ok = interpret(sandbox, last, &message, outcome, error);
    finish(&supervisor, sandbox->egress, outcome->ending);
    outcome->denials = sandbox->egress ? &sandbox->egress->denials : NULL;
    outcome->interrupted = supervisor.interrupted;
    return ok;
}
