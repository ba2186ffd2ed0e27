#include "lib/denials.h"

#include <stdio.h>
#include <string.h>

void denials_add(struct denials *denials, const char *host, uint16_t port, const char *pattern, ...)
{
    struct denial denial;
    va_list args;

    if (port)
        snprintf(denial.what, sizeof denial.what, "%s:%u", host, port);
    else
        snprintf(denial.what, sizeof denial.what, "%s", host);
    va_start(args, pattern);
    vsnprintf(denial.why, sizeof denial.why, pattern, args);
    va_end(args);
    for (size_t i = 0; i < denials->count; i++)
        if (strcmp(denials->items[i].what, denial.what) == 0 &&
            strcmp(denials->items[i].why, denial.why) == 0)
            return;
    if (denials->count == MOST_DENIALS)
        denials->incomplete = true;
    else
        denials->items[denials->count++] = denial;
}

void denials_add_ruling(struct denials *denials, const struct destination *destination,
                        enum ruling ruling)
{
    char text[ADDRESS_TEXT_SIZE];
    const char *address = address_text(&destination->address, text);
    const char *host = destination->name ? destination->name : address;
    const uint16_t port = destination->port;

    switch (ruling) {
    case RULING_ALLOW:
        break;
    case RULING_UNLISTED:
        denials_add(denials, host, port, "refused; allow it with --%s %s:%u",
                    destination->name ? "target" : "address", host, port);
        break;
    case RULING_PRIVATE:
        denials_add(denials, host, port, "refused, as %s is private; allow it with --address %s:%u",
                    address, address, port);
        break;
    case RULING_LOOPBACK:
        denials_add(denials, host, port, "refused, as %s is this host; allow it with --loopback %u",
                    address, port);
        break;
    case RULING_METADATA:
    case RULING_RESERVED:
        denials_add(
            denials, host, port, "refused, as %s is a %s address, which no flag allows", address,
            ruling == RULING_METADATA ? "link-local or cloud metadata" : "multicast or reserved");
        break;
    }
}
