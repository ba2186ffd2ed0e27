#include "cmd/failure.h"
#include "cmd/json.h"
#include "cmd/request.h"
#include "cmd/table.h"
#include "cmd/verbs.h"

int verb_explain(const struct options *options)
{
    const struct command nothing = {0};
    struct request request;
    struct executor executor = {0};
    struct error error;

    const bool compiled =
        request_resolve(&request, options, RESOLVE_DRY, &error) &&
        executor_compile(&executor, &request.policy, &nothing, options->backend, &error);
    const bool passed = compiled && executor_gate(&executor, options->strict, &error);
    const bool has_report = compiled || (executor.policy && error.code == ERROR_NO_BACKEND);
    executor_release(&executor);

    if (options->json)
        json_print(json_report(has_report ? &executor : NULL, passed ? NULL : &error));
    else if (has_report && options->verbosity != VERBOSITY_QUIET)
        table_print(stdout, &executor);
    return passed ? 0 : failure_exit(&error);
}
