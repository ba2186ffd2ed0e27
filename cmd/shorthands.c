#include "cmd/shorthands.h"

#include <string.h>

bool shorthand_read(struct profile *profile, struct entry value, struct error *error)
{
    LIST_ADD(&profile->paths, (struct path_entry){.path = value, .read = ACCESS_ALLOW});
    return true;
}

bool shorthand_write(struct profile *profile, struct entry value, struct error *error)
{
    LIST_ADD(&profile->paths, (struct path_entry){.path = value, .write = ACCESS_ALLOW});
    return true;
}

#define APPENDS_TO(function, list)                                                  \
    bool function(struct profile *profile, struct entry value, struct error *error) \
    {                                                                               \
        LIST_ADD(&profile->list, value);                                            \
        return true;                                                                \
    }

APPENDS_TO(shorthand_hide, hide)
APPENDS_TO(shorthand_target, network.targets)
APPENDS_TO(shorthand_port, network.ports)
APPENDS_TO(shorthand_address, network.addresses)
APPENDS_TO(shorthand_loopback, network.loopback)
APPENDS_TO(shorthand_listen, network.listen)

#define SETS(function, field)                                                       \
    bool function(struct profile *profile, struct entry value, struct error *error) \
    {                                                                               \
        profile->field = value;                                                     \
        return true;                                                                \
    }

SETS(shorthand_workspace, workspace.path)
SETS(shorthand_memory, limits.of[LIMIT_MEMORY])
SETS(shorthand_pids, limits.of[LIMIT_PIDS])
SETS(shorthand_cpus, limits.of[LIMIT_CPUS])
SETS(shorthand_timeout, limits.of[LIMIT_TIMEOUT])

bool shorthand_env(struct profile *profile, struct entry value, struct error *error)
{
    const char *equals = strchr(value.text, '=');

    if (!equals) {
        LIST_ADD(&profile->keep, value);
        return true;
    }
    const char *name = substring(value.text, (size_t)(equals - value.text));
    value.text = equals + 1;
    value.origin = format("--env %s", name); /* the value may be a secret */
    return profile_set_variable(profile, name, value, error);
}

bool shorthand_require(struct profile *profile, struct entry value, struct error *error)
{
    char *position;

    for (const char *name = strtok_r(format("%s", value.text), ", ", &position); name;
         name = strtok_r(NULL, ", ", &position))
        if (!guarantee_parse(name, "--require", &profile->require, error))
            return false;
    return true;
}

/* A flag adds a requirement; it never lowers the profile's. */
bool shorthand_min_level(struct profile *profile, struct entry value, struct error *error)
{
    int level;

    if (!names_parse(&level_names, value.text, "--min-level", &level, error))
        return false;
    if ((enum level)level > profile->min_level)
        profile->min_level = (enum level)level;
    return true;
}
