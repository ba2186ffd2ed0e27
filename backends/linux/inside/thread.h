#pragma once

#include <stdbool.h>

/* A detached thread with this one's capabilities, namespaces and Landlock domain. Sets errno. */
bool thread_start(void *(*function)(void *), void *argument);
