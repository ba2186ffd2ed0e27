#include "backends/linux/inside/pins.h"

#include <stdio.h>

#include "backends/linux/inside/mounts.h"
#include "backends/linux/inside/view.h"
#include "backends/linux/kernel.h"

/* The kernel walks a whole stack for each mount on it. */
enum { TALLEST = 128 };

static bool push(struct pins *pins, int tree)
{
    if (!mounts_attach(tree, pins->top)) {
        close_descriptor(&tree);
        return false;
    }
    close(pins->top);
    pins->top = tree;
    pins->height++;
    return true;
}

static bool open_stack(struct pins *pins)
{
    char name[32];

    snprintf(name, sizeof name, "pins-%u", pins->stacks++);
    return mkdirat(pins->basement, name, 0) == 0 &&
           (pins->top = mounts_open(pins->basement, name)) >= 0;
}

bool pins_add(struct pins *pins, int directory)
{
    if ((pins->height == TALLEST && !pins_close(pins)) || (!pins->height && !open_stack(pins)))
        return false;
    return push(pins, mounts_clone_alone(directory));
}

bool pins_close(struct pins *pins)
{
    if (!pins->height)
        return true;
    if (!push(pins, mounts_clone(pins->basement, VIEW_MASK_DIRECTORY, 0)))
        return false;
    pins->height = 0;
    return close(pins->top) == 0;
}
