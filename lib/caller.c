#include "lib/caller.h"

#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "lib/path.h"

const char *variable_find(char *const *environment, const char *name)
{
    const size_t length = strlen(name);

    for (; *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

static const char *if_absolute(const char *path)
{
    return path && path[0] == '/' ? path : NULL;
}

static const char *find_home(void)
{
    const char *home = if_absolute(variable_find(environ, "HOME"));
    const struct passwd *account = home ? NULL : getpwuid(getuid());

    return account ? if_absolute(format("%s", account->pw_dir)) : home;
}

bool caller_inspect(struct caller *caller, struct error *error)
{
    char directory[PATH_MAX];

    if (!getcwd(directory, sizeof directory))
        return FAIL_ERRNO(error, ERROR_USAGE, "cannot find the working directory");

    const char *home = find_home();
    const char *config = if_absolute(variable_find(environ, "XDG_CONFIG_HOME"));
    if (home && !config)
        config = path_join(home, ".config");
    *caller = (struct caller){
        .directory = format("%s", directory),
        .home = home,
        .profiles = config ? path_join(config, "sbx/profiles") : NULL,
        .environment = environ,
    };
    return true;
}
