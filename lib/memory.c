#include "lib/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Blocks stay chained, so that a leak checker reports only real leaks. */
union block {
    union block *previous;
    max_align_t alignment;
};

static _Thread_local union block *newest;

void *allocate(size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(union block)) / size)
        out_of_memory();
    union block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        out_of_memory();
    block->previous = newest;
    newest = block;
    return block + 1;
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *substring(const char *text, size_t length)
{
    return memcpy(allocate(length + 1, 1), text, length);
}

char *vformat(const char *pattern, va_list args)
{
    char small[512];
    va_list again;

    va_copy(again, args);
    const int length = vsnprintf(small, sizeof small, pattern, args);
    if (length < 0)
        out_of_memory();
    char *text = allocate((size_t)length + 1, 1);
    if ((size_t)length < sizeof small)
        memcpy(text, small, (size_t)length);
    else
        vsnprintf(text, (size_t)length + 1, pattern, again);
    va_end(again);
    return text;
}

char *format(const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    char *text = vformat(pattern, args);
    va_end(args);
    return text;
}

void *list_reserve(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *larger = allocate(*capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(string_list *strings)
{
    size_t kept = 0;

    LIST_SORT(strings, compare_strings);
    LIST_EACH(string, strings)
        if (kept == 0 || strcmp(strings->items[kept - 1], *string) != 0)
            strings->items[kept++] = *string;
    strings->count = kept;
}
