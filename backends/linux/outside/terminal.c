#include "backends/linux/outside/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK = 4096,
    LONGEST_NAP_MS = 32,
    /* How long typing waits for a reader that might only be polling. A short command leaves it. */
    PATIENCE_MS = 250,
};

struct terminal {
    int real, master, slave;
    bool readable, is_stdin, is_stdout, hung_up;
    struct termios original; /* the real terminal's, to restore */
    struct termios wanted;   /* the private pty's */
    bool applied;            /* the real terminal has `wanted` instead of `original` */
    bool unreported;         /* the command cleared EXTPROC */
    bool held_return;        /* a CR waits for the byte after it */
    pid_t first_group;       /* the private pty's foreground group at the start */
    pid_t left_group;        /* sbx's own, while it holds the foreground alone */
    int nap_ms, waited_ms;   /* while typing waits for a reader */
    char typed[CHUNK];       /* taken, and not yet passed on */
    size_t typed_size;
};

static bool same_modes(const struct termios *a, const struct termios *b)
{
    return a->c_iflag == b->c_iflag && a->c_oflag == b->c_oflag && a->c_lflag == b->c_lflag &&
           memcmp(a->c_cc, b->c_cc, sizeof a->c_cc) == 0;
}

static bool in_foreground(const struct terminal *terminal)
{
    const pid_t group = tcgetpgrp(terminal->real);
    return group < 0 || group == getpgrp();
}

static void share_modes(const struct terminal *terminal)
{
    struct termios modes = terminal->wanted;

    modes.c_lflag |= EXTPROC;
    tcsetattr(terminal->master, TCSANOW, &modes);
}

struct terminal *terminal_open(const struct plan *plan, int master)
{
    const int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    struct terminal *terminal = allocate(1, sizeof *terminal);
    int best = -1;

    LIST_EACH(descriptor, &plan->descriptors) {
        if (descriptor->kind != INHERIT_TERMINAL)
            continue;
        best = best < 0 || descriptor->access != O_RDONLY ? descriptor->fd : best;
        terminal->readable |= descriptor->access != O_WRONLY;
        terminal->is_stdin |= descriptor->fd == STDIN_FILENO;
        terminal->is_stdout |= descriptor->fd == STDOUT_FILENO;
    }
    /* Opened anew where that is allowed, to be non-blocking without the caller's being so. */
    terminal->real =
        open(tcgetsid(best) > 0 ? "/dev/tty" : format("/proc/self/fd/%d", best), flags);
    if (terminal->real < 0)
        terminal->real = fcntl(best, F_DUPFD_CLOEXEC, 0);
    terminal->master = master;
    terminal->slave = ioctl(master, TIOCGPTPEER, flags);
    terminal->original = terminal->wanted = plan->modes;
    terminal->first_group = tcgetpgrp(master);
    share_modes(terminal);
    return terminal->real >= 0 && terminal->slave >= 0 && fcntl(master, F_SETFL, O_NONBLOCK) == 0 &&
                   ioctl(master, TIOCPKT, &(int){1}) == 0
               ? terminal
               : NULL;
}

/* A shell inside has taken up job control. Outside it would have left the caller's group too. */
static void follow_job_control(struct terminal *terminal)
{
    const pid_t group = getpgrp();

    if (group == getpid() || tcgetpgrp(terminal->master) == terminal->first_group ||
        tcgetpgrp(terminal->real) != group || setpgid(0, 0) < 0)
        return;
    terminal->left_group = group;
    tcsetpgrp(terminal->real, getpid());
}

static const struct {
    int index, signal;
} signal_keys[] = {{VINTR, SIGINT}, {VQUIT, SIGQUIT}, {VSUSP, SIGTSTP}};

/*
 * The real terminal signals the caller's whole group, so only for the caller's own keys: with keys
 * of its choice, the command could make the terminal's replies do it.
 */
static bool is_callers_key(const struct terminal *terminal, int index)
{
    return (terminal->original.c_lflag & ISIG) &&
           terminal->wanted.c_cc[index] == terminal->original.c_cc[index];
}

/* False if the modes must change, but sbx is in the background. */
static bool apply_modes(struct terminal *terminal)
{
    const bool differ = !same_modes(&terminal->wanted, &terminal->original);
    struct termios modes = terminal->wanted;

    if (!differ && !terminal->applied)
        return true;
    if (!in_foreground(terminal))
        return false;
    modes.c_cflag = terminal->original.c_cflag;
    for (size_t i = 0; differ && (modes.c_lflag & ISIG) && i < COUNT(signal_keys); i++) {
        const int index = signal_keys[i].index;
        if (is_callers_key(terminal, index))
            continue;
        /* As an end of line, the key reaches the relay at once. */
        if (modes.c_cc[index] != _POSIX_VDISABLE)
            modes.c_cc[index == VINTR ? VEOL : VEOL2] = modes.c_cc[index];
        modes.c_cc[index] = _POSIX_VDISABLE;
    }
    tcsetattr(terminal->real, TCSANOW, &modes);
    terminal->applied = differ;
    return true;
}

static bool read_modes(struct terminal *terminal)
{
    if (tcgetattr(terminal->master, &terminal->wanted) < 0)
        return true;
    terminal->unreported = !(terminal->wanted.c_lflag & EXTPROC);
    terminal->wanted.c_lflag &= ~(tcflag_t)EXTPROC;
    follow_job_control(terminal);
    return apply_modes(terminal);
}

static void write_all(int fd, const char *bytes, size_t size)
{
    while (size) {
        const ssize_t written = write(fd, bytes, size);
        if (written < 0 && (errno != EAGAIN || poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1) < 0))
            return;
        bytes += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
}

static bool has_input(int fd)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) > 0;
}

/* Both terminals turn a newline into CR LF, so the first one's CR is taken out again. */
static void show(struct terminal *terminal, const char *bytes, size_t size)
{
    const tcflag_t flags = OPOST | ONLCR;
    const bool translates = (terminal->wanted.c_oflag & flags) == flags;
    char shown[1 + CHUNK];
    size_t count = 0;

    for (size_t i = 0; i < size; i++) {
        if (terminal->held_return && bytes[i] != '\n')
            shown[count++] = '\r';
        terminal->held_return = translates && bytes[i] == '\r';
        if (!terminal->held_return)
            shown[count++] = bytes[i];
    }
    if (terminal->held_return && !has_input(terminal->master)) {
        shown[count++] = '\r';
        terminal->held_return = false;
    }
    write_all(terminal->real, shown, count);
}

enum packet { PACKET_NONE, PACKET_RELAYED, PACKET_REFUSED };

static enum packet relay_output(struct terminal *terminal)
{
    char packet[1 + CHUNK];
    const ssize_t size = read(terminal->master, packet, sizeof packet);

    if (size <= 0)
        return PACKET_NONE;
    const bool changed = terminal->unreported || (packet[0] & TIOCPKT_IOCTL);
    const bool applied = !changed || read_modes(terminal);
    show(terminal, packet + 1, (size_t)size - 1);
    return applied ? PACKET_RELAYED : PACKET_REFUSED;
}

/* A blocked reader holds the pty's read lock, which even an empty read then fails to get. */
static bool has_reader(const struct terminal *terminal)
{
    char nothing;
    return read(terminal->slave, &nothing, 0) < 0 && errno == EAGAIN;
}

/* Typing that the command does not want belongs to the shell, or to a pager after a pipe. */
static bool wants_input(const struct terminal *terminal)
{
    struct termios modes;

    if (!in_foreground(terminal) || tcgetattr(terminal->real, &modes) < 0)
        return false;
    /* One line at a time, as a terminal gives them; end of file counts only by itself. */
    if ((modes.c_lflag & ICANON) && has_input(terminal->slave))
        return false;
    return terminal->applied || has_reader(terminal) ||
           (terminal->is_stdin && (terminal->is_stdout || (modes.c_lflag & ICANON)) &&
            terminal->waited_ms >= PATIENCE_MS);
}

/* Raises the command's own signal keys inside, and returns how many bytes remain. */
static size_t raise_own_keys(struct terminal *terminal, size_t size)
{
    size_t kept = 0;

    for (size_t at = 0; at < size; at++) {
        const cc_t byte = (cc_t)terminal->typed[at];
        int signal = 0;
        for (size_t i = 0; i < COUNT(signal_keys); i++)
            if (byte == terminal->wanted.c_cc[signal_keys[i].index] &&
                !is_callers_key(terminal, signal_keys[i].index))
                signal = signal_keys[i].signal;
        if (signal && byte != _POSIX_VDISABLE && (terminal->wanted.c_lflag & ISIG))
            ioctl(terminal->master, TIOCSIG, signal);
        else
            terminal->typed[kept++] = (char)byte;
    }
    return kept;
}

static void take_input(struct terminal *terminal)
{
    if (!wants_input(terminal)) {
        terminal->waited_ms += terminal->waited_ms < PATIENCE_MS ? terminal->nap_ms : 0;
        terminal->nap_ms = terminal->nap_ms ? terminal->nap_ms * 2 : 1;
        terminal->nap_ms = terminal->nap_ms < LONGEST_NAP_MS ? terminal->nap_ms : LONGEST_NAP_MS;
        return;
    }
    const ssize_t size = read(terminal->real, terminal->typed, sizeof terminal->typed);
    terminal->nap_ms = 0;
    terminal->typed_size = size > 0 ? raise_own_keys(terminal, (size_t)size) : 0;
    if (size == 0 && (terminal->wanted.c_lflag & ICANON))
        terminal->typed[terminal->typed_size++] = (char)terminal->wanted.c_cc[VEOF];
}

static void pass_input(struct terminal *terminal)
{
    const ssize_t size = write(terminal->master, terminal->typed, terminal->typed_size);

    if (size <= 0)
        return;
    terminal->typed_size -= (size_t)size;
    memmove(terminal->typed, terminal->typed + size, terminal->typed_size);
}

int terminal_watch(const struct terminal *terminal, struct pollfd events[static TERMINAL_EVENTS])
{
    const bool listening = terminal->readable && !terminal->nap_ms && !terminal->typed_size;

    events[0] = (struct pollfd){terminal->hung_up ? -1 : terminal->master,
                                terminal->typed_size ? POLLIN | POLLOUT : POLLIN, 0};
    events[1] = (struct pollfd){terminal->hung_up ? -1 : terminal->real, listening ? POLLIN : 0, 0};
    return terminal->hung_up      ? -1
           : terminal->nap_ms     ? terminal->nap_ms
           : terminal->unreported ? LONGEST_NAP_MS
                                  : -1;
}

/* The caller's terminal is gone, so the command's goes too. */
static void hang_up(struct terminal *terminal)
{
    terminal->hung_up = true;
    dup3(terminal->real, terminal->master, O_CLOEXEC);
}

bool terminal_relay(struct terminal *terminal, const struct pollfd events[static TERMINAL_EVENTS])
{
    if (events[1].revents & (POLLHUP | POLLERR))
        hang_up(terminal);
    if (terminal->hung_up)
        return true;
    if ((events[0].revents & POLLIN) && relay_output(terminal) == PACKET_REFUSED)
        return false;
    /* Not at once: stty reads its change back, and would find it altered. */
    if (terminal->unreported && (!events[0].revents || events[1].revents)) {
        read_modes(terminal);
        share_modes(terminal);
    }
    if (terminal->nap_ms && !has_input(terminal->real))
        terminal->nap_ms = terminal->waited_ms = 0; /* someone else took it */
    if (terminal->nap_ms || events[1].revents)
        take_input(terminal);
    if (terminal->typed_size)
        pass_input(terminal);
    return true;
}

void terminal_suspend(struct terminal *terminal)
{
    while (!terminal->hung_up && relay_output(terminal) != PACKET_NONE)
        continue;
    if (terminal->applied && in_foreground(terminal))
        tcsetattr(terminal->real, TCSANOW, &terminal->original);
    terminal->applied = false;
    if (terminal->left_group && in_foreground(terminal))
        tcsetpgrp(terminal->real, terminal->left_group);
    if (terminal->left_group)
        setpgid(0, terminal->left_group);
    terminal->left_group = 0;
}

void terminal_resume(struct terminal *terminal)
{
    struct winsize window;

    if (terminal->hung_up || !in_foreground(terminal))
        return;
    if (ioctl(terminal->real, TIOCGWINSZ, &window) == 0)
        ioctl(terminal->master, TIOCSWINSZ, &window);
    read_modes(terminal);
}

void terminal_close(struct terminal *terminal)
{
    terminal_suspend(terminal);
    close(terminal->real);
    close(terminal->slave);
}
