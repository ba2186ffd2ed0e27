#include "backends/linux/thread.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>

static bool place_beside(pthread_attr_t *attributes, cpu_set_t *allowed)
{
    const int here = sched_getcpu();

    if (here < 0 || sched_getaffinity(0, sizeof *allowed, allowed) < 0 || CPU_COUNT(allowed) < 2)
        return false;
    cpu_set_t others = *allowed;
    CPU_CLR((size_t)here, &others);
    return pthread_attr_setaffinity_np(attributes, sizeof others, &others) == 0;
}

bool thread_start(void *(*function)(void *), void *argument, enum placement placement)
{
    enum { STACK_BYTES = 1 << 20 };
    pthread_attr_t attributes;
    pthread_t thread;
    cpu_set_t allowed;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool placed = placement == THREAD_BESIDE && place_beside(&attributes, &allowed);
    const int failure = pthread_create(&thread, &attributes, function, argument);
    pthread_attr_destroy(&attributes);
    if (!failure && placed)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    if (!failure)
        pthread_detach(thread);
    errno = failure;
    return !failure;
}

void thread_await(sem_t *event)
{
    while (sem_wait(event) < 0)
        continue;
}
