/* `run --result`: a record that appears whole or not at all, out of the command's reach. */
#pragma once

#include "lib/executor.h"

struct result {
    const char *argument; /* NULL if none was asked for */
    struct resolution directory;
    const char *name;
    int fd;      /* the directory, or for /dev/fd/N the stream itself */
    mode_t mode; /* the directory's, at the start */
    bool stream;
    bool trusted; /* no symlink on the way can be a command's work */
};

bool result_open(struct result *result, const char *argument, struct error *error);

/* Locks the path in the policy, and removes an earlier run's record. */
bool result_protect(struct result *result, struct policy *policy, struct error *error);

/* `executor` is NULL if there is no report, and `failure` if sbx did not fail. */
bool result_write(const struct result *result, const struct executor *executor,
                  const struct outcome *outcome, const struct error *failure, struct error *error);
