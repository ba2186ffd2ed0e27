#include "test/fuzz/support.h"

/* Its chain of blocks is private, and has to be freed after every input. */
#include "lib/memory.c" // NOLINT(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz(bytes, size, substring((const char *)bytes, size));
    while (newest) {
        union block *block = newest;
        newest = block->previous;
        free(block);
    }
    return 0;
}

void out_of_memory(void)
{
    abort();
}

void broken(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

bool is_canonical(const char *name)
{
    if (strlen(name) > 253)
        return false;
    for (;; name++) {
        const size_t label = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
        name += label;
        if (label < 1 || label > 63)
            return false;
        if (*name != '.')
            return *name == '\0';
    }
}
