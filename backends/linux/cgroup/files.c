#include "backends/linux/cgroup/files.h"

#include <stdlib.h>
#include <string.h>

#include "backends/linux/kernel.h"
#include "lib/file.h"
#include "lib/names.h"
#include "lib/path.h"

enum { MOST_BYTES = 16 << 20 };

const char *cgroup_read(const char *directory, const char *file)
{
    size_t size;
    char *text = file_read(path_join(directory, file), MOST_BYTES, &size);

    if (text && size && text[size - 1] == '\n')
        text[size - 1] = '\0';
    return text;
}

bool cgroup_write(const char *directory, const char *file, const char *value)
{
    return file_write(path_join(directory, file), value);
}

int64_t cgroup_field(const char *text, const char *key)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += line[0] == '\n';
        if (starts_with(line, key))
            return strspn(line + strlen(key), "0123456789") ? strtoll(line + strlen(key), NULL, 10)
                                                            : -1;
    }
    return -1;
}

bool has_word(const char *list, const char *word)
{
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, " ,\n");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

/* A line of /proc/self/cgroup is ID:CONTROLLERS:PATH. */
static const char *own_path(const char *controller)
{
    char *text = file_read("/proc/self/cgroup", MOST_BYTES, NULL);

    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (controller ? has_word(controllers, controller) : !controllers[0]))
            return line;
    }
    return NULL;
}

/* A line of mountinfo is ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS. */
static const char *beneath_mount(char *line, const char *controller, const char *path)
{
    const char *type = strstr(line, controller ? " - cgroup " : " - cgroup2 ");
    const char *fields[5];

    if (!type || (controller && !has_word(strrchr(type, ' '), controller)))
        return NULL;
    for (size_t i = 0; i < COUNT(fields); i++)
        fields[i] = strsep(&line, " ");
    const char *root = fields[3];
    if (!fields[4] || !path_within(path, root) || strstr(path, "/.."))
        return NULL;
    const char *rest = path + (root[1] ? strlen(root) : 0);
    return format("%s%s", fields[4], strcmp(rest, "/") == 0 ? "" : rest);
}

const char *cgroup_own(const char *controller)
{
    const char *path = own_path(controller);
    char *mounts = path ? file_read("/proc/self/mountinfo", MOST_BYTES, NULL) : NULL;

    for (char *line; (line = strsep(&mounts, "\n"));) {
        const char *directory = beneath_mount(line, controller, path);
        if (directory && access(path_join(directory, "cgroup.procs"), F_OK) == 0)
            return directory;
    }
    return NULL;
}
