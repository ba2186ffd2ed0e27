#include "lib/guarantee.h"

#include <string.h>
#include <strings.h>

static const char *const levels[] = {
    [LEVEL_NONE] = "none",
    [LEVEL_DEGRADED] = "degraded",
    [LEVEL_FULL] = "full",
};

static const char *const guarantees[GUARANTEE_COUNT] = {
    [GUARANTEE_PROCESS] = "process-boundary", [GUARANTEE_WRITE] = "write-boundary",
    [GUARANTEE_READ] = "read-boundary",       [GUARANTEE_ENV] = "env-scrub",
    [GUARANTEE_NETWORK] = "network-boundary", [GUARANTEE_ADDRESS] = "address-network",
    [GUARANTEE_LIMITS] = "resource-limits",   [GUARANTEE_TARGET] = "target-network",
};

const struct names level_names = {"level", levels, COUNT(levels)};
const struct names guarantee_names = {"guarantee", guarantees, COUNT(guarantees)};

bool guarantee_parse(const char *text, const char *place, unsigned *mask, struct error *error)
{
    static const char prefix[] = "guarantee";
    int index;

    if (strncasecmp(text, prefix, strlen(prefix)) == 0)
        text += strlen(prefix);
    if (!names_parse(&guarantee_names, text, place, &index, error))
        return false;
    *mask |= BIT(index);
    return true;
}

string_list guarantee_list(unsigned mask)
{
    string_list list = {0};

    for (size_t i = 0; i < GUARANTEE_COUNT; i++)
        if (mask & BIT(i))
            LIST_ADD(&list, guarantees[i]);
    return list;
}
