/*
 * A directory that is a mount point anywhere in the namespace cannot be renamed. Making it one in
 * the view's basement, and not in place, keeps renames across it working.
 *
 * Pins are stacked: each directory's copy is the mount point of the next one's.
 */
#pragma once

#include <stdbool.h>

struct pins {
    int basement;
    int top;
    unsigned height; /* of the open stack; 0 if there is none */
    unsigned stacks;
};

/* Both set errno. The last directory added is pinned only once the stack is closed. */
bool pins_add(struct pins *pins, int directory);
bool pins_close(struct pins *pins);
