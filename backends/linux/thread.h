#pragma once

#include <semaphore.h>
#include <stdbool.h>

enum placement {
    THREAD_ANYWHERE,
    THREAD_BESIDE, /* it starts on another processor, where the scheduler would make it queue */
};

/* A detached thread with this one's capabilities, namespaces and Landlock domain. Sets errno. */
bool thread_start(void *(*function)(void *), void *argument, enum placement placement);

void thread_await(sem_t *event);
