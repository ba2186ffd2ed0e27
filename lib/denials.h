/* What the command was refused or could not reach, summed up for the end of a run. */
#pragma once

#include "lib/network.h"

enum { MOST_DENIALS = 32 };

struct denial {
    char what[HOST_NAME_SIZE + 8];     /* "a.test", "a.test:443", "192.0.2.1:22" */
    char why[2 * HOST_NAME_SIZE + 96]; /* with the flag that would allow it, if one would */
};

/* Of a fixed size, so that a flood costs nothing. */
struct denials {
    struct denial items[MOST_DENIALS];
    size_t count;
    bool incomplete;
};

/* `port` may be 0. A repeat is dropped. */
void denials_add(struct denials *denials, const char *host, uint16_t port, const char *pattern, ...)
    PRINTF(4, 5);

/* A ruling of network_decide() in words. */
void denials_add_ruling(struct denials *denials, const struct destination *destination,
                        enum ruling ruling);
