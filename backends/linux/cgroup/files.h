/* A cgroup's files, and finding the caller's own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Without its last newline. NULL with errno set. */
const char *cgroup_read(const char *directory, const char *file);
bool cgroup_write(const char *directory, const char *file, const char *value);

/* The number after `key` at the start of a line, or -1. An empty key gives the first number. */
int64_t cgroup_field(const char *text, const char *key);

/* Whether a list, split at spaces, commas or newlines, has the word. The list may be NULL. */
bool has_word(const char *list, const char *word);

/* The caller's directory for a v1 controller, or with NULL for v2. NULL if there is none. */
const char *cgroup_own(const char *controller);
