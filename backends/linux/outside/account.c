#include "backends/linux/outside/account.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/memory.h"

const char *account_extend_passwd(void)
{
    const char *passwd = file_peek("/etc/passwd", 16 << 20);
    const char *field = format(":%u:", geteuid());

    for (const char *line = passwd; line; line = strchr(line + 1, '\n')) {
        const char *password = strchr(line, ':');
        const char *number = password ? strchr(password + 1, ':') : NULL;
        if (number && strncmp(number, field, strlen(field)) == 0)
            return NULL;
    }
    const struct passwd *user = passwd ? getpwuid(geteuid()) : NULL;
    return user ? format("%s:x:%u:%u:%s:%s:%s\n%s", user->pw_name, user->pw_uid, user->pw_gid,
                         user->pw_gecos, user->pw_dir, user->pw_shell, passwd)
                : NULL;
}
