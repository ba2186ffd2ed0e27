#include <errno.h>
#include <signal.h>

#include "cmd/failure.h"
#include "cmd/request.h"
#include "cmd/table.h"
#include "cmd/verbs.h"

static bool describe_command(struct command *command, const struct options *options,
                             const struct caller *caller, struct error *error)
{
    *command = (struct command){options->arguments, caller->directory, options->kept};
    if (!options->directory)
        return true;

    const struct resolution found = path_resolve(path_join(caller->directory, options->directory));
    command->directory = found.at.path;
    errno = found.error ? found.error : ENOTDIR;
    return (!found.error && found.at.node == NODE_DIRECTORY) ||
           FAIL_ERRNO(error, ERROR_USAGE, "--chdir %s", options->directory);
}

static bool launch(struct executor *executor, const struct options *options,
                   struct outcome *outcome, struct error *error)
{
    const char *program;
    const bool admitted = executor_admit(executor, options->strict, &program, error);

    if (options->verbosity == VERBOSITY_FULL)
        table_print(stderr, executor);
    else if (options->verbosity == VERBOSITY_NORMAL && admitted)
        table_print_summary(stderr, executor);
    fflush(stderr);
    return admitted && executor_run(executor, program, outcome, error);
}

/* A calling shell ends its loop only if its child really died of SIGINT. */
static void die_of_interrupt(void)
{
    sigset_t interrupt;

    signal(SIGINT, SIG_DFL);
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
    raise(SIGINT);
}

int verb_run(const struct options *options)
{
    struct request request;
    struct command command;
    struct executor executor = {0};
    struct outcome outcome = {0};
    struct error error;

    const bool ran =
        request_resolve(&request, options, RESOLVE_FOR_RUN, &error) &&
        describe_command(&command, options, &request.caller, &error) &&
        executor_compile(&executor, &request.policy, &command, options->backend, &error) &&
        launch(&executor, options, &outcome, &error);
    executor_release(&executor);

    if (outcome.denials && options->verbosity != VERBOSITY_QUIET)
        table_print_denials(stderr, outcome.denials);
    if (!ran)
        return failure_exit(&error);
    if (outcome.kind == OUTCOME_EXITED)
        return outcome.code;
    if (outcome.code == SIGINT && outcome.interrupted)
        die_of_interrupt();
    return 128 + outcome.code;
}
