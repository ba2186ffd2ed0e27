#include "lib/outcome.h"

#include <signal.h>
#include <sys/wait.h>

static const char *const endings[] = {
    [ENDING_NOT_STARTED] = "not-started",
    [ENDING_EXITED] = "exited",
    [ENDING_SIGNALED] = "signaled",
    [ENDING_TIMEOUT] = "timeout",
    [ENDING_CPU_LIMIT] = "cpu-limit",
    [ENDING_MEMORY_LIMIT] = "memory-limit",
    [ENDING_FILE_SIZE_LIMIT] = "file-size-limit",
};

const struct names ending_names = {"outcome", endings, COUNT(endings)};

void outcome_judge(struct outcome *outcome, const struct limits *limits, bool out_of_memory)
{
    const int status = outcome->status;
    const uint64_t cpu_time = limits->of[LIMIT_CPU_TIME];

    if (outcome->ending == ENDING_TIMEOUT || outcome->ending == ENDING_CPU_LIMIT)
        return;
    /* Also when it ended between two checks, so that the verdict does not depend on them. */
    if (cpu_time && (uint64_t)outcome->usage.cpu > cpu_time * 1000)
        outcome->ending = ENDING_CPU_LIMIT;
    else if (out_of_memory && status != 0)
        outcome->ending = ENDING_MEMORY_LIMIT;
    else if (limits->of[LIMIT_FILE_SIZE] && WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)
        outcome->ending = ENDING_FILE_SIZE_LIMIT;
    else
        outcome->ending = WIFEXITED(status) ? ENDING_EXITED : ENDING_SIGNALED;
}
