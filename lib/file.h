/* Reading a small file whole. */
#pragma once

#include <stddef.h>

/* The contents with a NUL added, or NULL with errno set: EFBIG past `limit` bytes. */
char *file_read(const char *path, size_t limit, size_t *size);

/* The start of a regular file, or NULL. Never blocks: an earlier run may have left a FIFO. */
char *file_peek(const char *path, size_t limit);
