#include "backends/linux/inside/deadline.h"

#include "backends/linux/cgroup/cgroup.h"
#include "backends/linux/inside/keeper.h"
#include "backends/linux/inside/processes.h"
#include "lib/clock.h"

enum { SHORTEST_NAP_MS = 5, LONGEST_NAP_MS = 60 * 60 * 1000 };

static int64_t reaped_cpu(const struct stage *stage, struct rusage *usage)
{
    getrusage(RUSAGE_CHILDREN, usage);
    return clock_used(usage) - stage->set_up_cpu;
}

static int64_t cpu_used(const struct stage *stage)
{
    const int64_t exact = cgroup_cpu_used(stage->cpu_usage);
    struct rusage usage;

    return exact >= 0 ? exact : reaped_cpu(stage, &usage) + processes_cpu_used();
}

/* Every process, and again until the command is reaped: one that traces it would hold that up. */
static int64_t end_run(const struct stage *stage)
{
    keeper_kill(stage);
    return SHORTEST_NAP_MS;
}

/* Returns the milliseconds that remain at the least. */
static int64_t check_cpu(struct stage *stage)
{
    const int64_t limit = (int64_t)stage->plan.limits.of[LIMIT_CPU_TIME] * 1000;
    const int64_t left = limit - cpu_used(stage);
    const int64_t soonest = left / 1000 / sysconf(_SC_NPROCESSORS_CONF);

    if (left < 0 || stage->outcome.ending == ENDING_CPU_LIMIT) {
        stage->outcome.ending = ENDING_CPU_LIMIT;
        return end_run(stage);
    }
    return soonest > SHORTEST_NAP_MS ? soonest : SHORTEST_NAP_MS;
}

static int64_t check_wall(struct stage *stage, int64_t elapsed_ms)
{
    const int64_t left = (int64_t)stage->plan.limits.of[LIMIT_TIMEOUT] - elapsed_ms;

    if (left > 0)
        return left;
    if (stage->outcome.ending != ENDING_TIMEOUT) {
        stage->outcome.ending = ENDING_TIMEOUT;
        processes_signal(SIGTERM);
        processes_signal(SIGCONT);
    }
    if (left + GRACE_MS > 0)
        return left + GRACE_MS;
    return end_run(stage);
}

int deadline_check(struct stage *stage)
{
    const uint64_t *limits = stage->plan.limits.of;
    const int64_t elapsed_ms = (clock_now() - stage->started) / 1000;
    int64_t nap = LONGEST_NAP_MS;

    if (!limits[LIMIT_TIMEOUT] && !limits[LIMIT_CPU_TIME])
        return -1;
    /* Not on every wake-up: without a cgroup it reads all of /proc. */
    if (limits[LIMIT_CPU_TIME] && stage->outcome.ending != ENDING_TIMEOUT) {
        if (elapsed_ms >= stage->next_cpu_check_ms)
            stage->next_cpu_check_ms = elapsed_ms + check_cpu(stage);
        nap = stage->next_cpu_check_ms - elapsed_ms;
    }
    if (limits[LIMIT_TIMEOUT] && stage->outcome.ending != ENDING_CPU_LIMIT) {
        const int64_t wall = check_wall(stage, elapsed_ms);
        nap = wall < nap ? wall : nap;
    }
    return (int)(nap < LONGEST_NAP_MS ? nap : LONGEST_NAP_MS);
}

void deadline_measure(struct stage *stage)
{
    struct rusage usage;
    const int64_t cpu = reaped_cpu(stage, &usage);

    stage->outcome.usage.cpu = cpu > 0 ? cpu : 0;
    stage->outcome.usage.peak_memory = (uint64_t)usage.ru_maxrss * 1024;
}
