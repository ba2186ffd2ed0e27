#include "backends/linux/cgroup/scope.h"

#include <dlfcn.h>
#include <string.h>
#include <systemd/sd-bus.h>
#include <unistd.h>

#include "backends/linux/cgroup/files.h"
#include "lib/clock.h"
#include "lib/names.h"
#include "lib/path.h"

enum { PATIENCE_US = 10 * 1000 * 1000, NAP_US = 500 };

/* libsystemd is loaded only here: most launches, and many hosts, have no use for it. */
#define FUNCTION(library, name)    \
    __typeof__(name) *call_##name; \
    *(void **)&call_##name = dlsym(library, #name)

const char *scope_manager(const char *own)
{
    static const char top[] = "/sys/fs/cgroup";
    const char *user =
        format("%s/user.slice/user-%u.slice/user@%u.service", top, geteuid(), geteuid());

    if (!path_within(own, top) || access("/run/systemd/system", F_OK) < 0)
        return NULL;
    return geteuid() == 0 ? top : access(user, F_OK) == 0 ? user : NULL;
}

static const char *ask(void *library, const char *unit, uint64_t most_pids)
{
    FUNCTION(library, sd_bus_open_user);
    FUNCTION(library, sd_bus_open_system);
    FUNCTION(library, sd_bus_call_method);
    FUNCTION(library, sd_bus_flush_close_unref);
    sd_bus_error failure = {0};
    sd_bus *bus = NULL;

    if (!call_sd_bus_open_user || !call_sd_bus_open_system || !call_sd_bus_call_method ||
        !call_sd_bus_flush_close_unref)
        return "libsystemd is too old";
    int result = (geteuid() == 0 ? call_sd_bus_open_system : call_sd_bus_open_user)(&bus);
    if (result >= 0)
        result = call_sd_bus_call_method(
            bus, "org.freedesktop.systemd1", "/org/freedesktop/systemd1",
            "org.freedesktop.systemd1.Manager", "StartTransientUnit", &failure, NULL,
            "ssa(sv)a(sa(sv))", unit, "fail", 5, "TasksMax", "t",
            most_pids ? most_pids : UINT64_MAX, "PIDs", "au", 1, (uint32_t)getpid(), "Delegate",
            "b", 1, "CollectMode", "s", "inactive-or-failed", "Description", "s", "sbx", 0);
    call_sd_bus_flush_close_unref(bus);
    return result >= 0       ? NULL
           : failure.message ? failure.message
                             : format("cannot reach its bus: %s", strerror(-result));
}

const char *scope_enter(uint64_t most_pids)
{
    const char *unit = format("sbx-%d-%llx.scope", getpid(), (long long)clock_now());
    void *library = dlopen("libsystemd.so.0", RTLD_LAZY);
    const char *failure = library ? ask(library, unit, most_pids) : "libsystemd cannot be loaded";

    /* The call only queues the job. */
    for (const int64_t end = clock_now() + PATIENCE_US; !failure; usleep(NAP_US)) {
        const char *now = cgroup_read("/proc/self", "cgroup");
        if (now && ends_with(now, unit))
            return NULL;
        if (clock_now() > end)
            failure = "the scope did not start";
    }
    return failure;
}
