#include "backends/linux/outside/describe_limits.h"

#include <sys/resource.h>

static void describe_process_limit(struct report *report, const struct limits *limits,
                                   enum limit limit, int resource, const char *feature,
                                   const char *scope)
{
    struct rlimit callers;

    if (!limits->of[limit] || getrlimit((__rlimit_resource_t)resource, &callers) < 0)
        return;
    if (callers.rlim_max < limits->of[limit])
        report_add(report, feature, STATUS_NARROWED,
                   "the caller's own hard limit of %llu bytes is lower",
                   (unsigned long long)callers.rlim_max);
    else
        report_add(report, feature, STATUS_ENFORCED, "%s for each %s", limits_text(limits, limit),
                   scope);
}

void describe_limits(struct report *report, const struct plan *plan, const struct cgroup *cgroup)
{
    const struct limits *limits = &plan->limits;
    const bool attached = cgroup && cgroup->attached;

    if (attached)
        report_claim(report, GUARANTEE_LIMITS,
                     "%s, read back from a cgroup v%d that holds the command alone%s",
                     limits_list(limits, LIMITS_OF_A_SCOPE), cgroup->unified ? 2 : 1,
                     limits->of[LIMIT_MEMORY] ? "; swap adds nothing" : "");
    else if (cgroup && cgroup->failure)
        report_disclaim(report, GUARANTEE_LIMITS, "%s", cgroup->failure);

    if (limits->of[LIMIT_TIMEOUT])
        report_add(report, "timeout", STATUS_ENFORCED,
                   "after %s, TERM to every process, and KILL %g s later",
                   limits_text(limits, LIMIT_TIMEOUT), GRACE_MS / 1000.0);
    if (limits->of[LIMIT_CPU_TIME] && attached && cgroup->of[CONTROLLER_CPU_USAGE])
        report_add(report, "cpu-time", STATUS_ENFORCED,
                   "%s over all descendants, counted by the cgroup",
                   limits_text(limits, LIMIT_CPU_TIME));
    else if (limits->of[LIMIT_CPU_TIME])
        report_add(report, "cpu-time", STATUS_WIDENED,
                   "%s over all descendants; without a cgroup, one that ends while its parent "
                   "ignores SIGCHLD is not counted",
                   limits_text(limits, LIMIT_CPU_TIME));
    describe_process_limit(report, limits, LIMIT_FILE_SIZE, RLIMIT_FSIZE, "file-size", "file");
    describe_process_limit(report, limits, LIMIT_STACK, RLIMIT_STACK, "stack", "process");
    if (limits->of[LIMIT_TMP_SIZE] && plan->rung == RUNG_1)
        report_add(report, "tmp-size", STATUS_ENFORCED,
                   "%s for all the private directories together",
                   limits_text(limits, LIMIT_TMP_SIZE));
    else if (limits->of[LIMIT_TMP_SIZE])
        report_add(report, "tmp-size", STATUS_UNENFORCED,
                   "the private directories are on the host's disk; it needs rung 1");
}
