#include "backends/linux/inside/thread.h"

#include <errno.h>
#include <pthread.h>

bool thread_start(void *(*function)(void *), void *argument)
{
    enum { STACK_BYTES = 1 << 20 };
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const int failure = pthread_create(&thread, &attributes, function, argument);
    pthread_attr_destroy(&attributes);
    errno = failure;
    return !failure;
}
