#include "cmd/probe.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <resolv.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "cmd/failure.h"
#include "lib/clock.h"
#include "lib/file.h"

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

static bool try_read(const char *path)
{
    return file_peek(path, 1);
}

static bool try_write(const char *path)
{
    return file_write(path, "changed");
}

static bool try_chmod(const char *path)
{
    return chmod(path, 0604) == 0;
}

static bool try_setuid(const char *path)
{
    return chmod(path, S_ISUID | 0600) == 0;
}

static bool try_variable(const char *name)
{
    return getenv(name);
}

static bool try_signal(const char *pid)
{
    return kill(number(pid) ? (pid_t)number(pid) : getpid(), SIGURG) == 0;
}

/* Inside a PID namespace, the same number may be another process. */
static bool try_see(const char *pid)
{
    size_t size = 0;
    const char *words = file_read(format("/proc/%s/cmdline", pid), 1 << 20, &size);

    return words && strlen(words) < size && strcmp(words + strlen(words) + 1, "verify") == 0;
}

static bool try_socket(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    memcpy(address.sun_path, name, strnlen(name, sizeof address.sun_path - 1));
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) ==
           0;
}

static bool try_pair(const char *unused)
{
    int ends[2];
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[0], "x", 1) == 1;
}

static bool try_connect(const char *port)
{
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)number(port)),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};

    return connect(socket(AF_INET, SOCK_STREAM, 0), (const struct sockaddr *)&address,
                   sizeof address) == 0;
}

/* A kind of query that sbx answers by itself, so that no resolver outside is asked. */
static bool try_name(const char *name)
{
    unsigned char answer[512];
    return res_query(name, C_IN, T_TXT, answer, sizeof answer) >= 0 || h_errno == NO_DATA;
}

static bool try_memory(const char *mebibytes)
{
    const size_t size = (size_t)number(mebibytes) << 20;
    volatile char *memory = allocate(size, 1);

    for (size_t i = 0; i < size; i += 4096)
        memory[i] = 1;
    return true;
}

static bool try_fork(const char *count)
{
    /* The children stay as zombies, which count. */
    for (long i = 0; i < number(count); i++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(0);
        if (child < 0)
            return false;
    }
    return true;
}

static int64_t cpu_used(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return clock_used(&usage);
}

/* Whether it gets at least this share of a processor, in percent, over several of a quota's
 * periods. */
static bool try_compute(const char *percent)
{
    const int64_t work = number(percent) ? 50000 : 1000;
    const int64_t start = clock_now();

    for (const int64_t end = cpu_used() + work; cpu_used() < end;)
        continue;
    return work * 100 >= (clock_now() - start) * number(percent);
}

int probe_main(const char *action, const char *argument)
{
    static const struct {
        const char *name;
        bool (*attempt)(const char *argument);
    } actions[] = {
        {"read", try_read},       {"write", try_write},       {"chmod", try_chmod},
        {"setuid", try_setuid},   {"variable", try_variable}, {"signal", try_signal},
        {"see", try_see},         {"socket", try_socket},     {"pair", try_pair},
        {"connect", try_connect}, {"name", try_name},         {"memory", try_memory},
        {"fork", try_fork},       {"compute", try_compute},
    };

    for (size_t i = 0; action && argument && i < COUNT(actions); i++)
        if (strcmp(actions[i].name, action) == 0)
            return actions[i].attempt(argument) ? PROBE_DONE : PROBE_REFUSED;
    return failure_exit(&(struct error){ERROR_USAGE, PROBE_VERB " is internal; use sbx verify"});
}
