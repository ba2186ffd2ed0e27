#include "cmd/request.h"

bool request_resolve(struct request *request, const struct options *options, enum resolve_mode mode,
                     struct error *error)
{
    *request = (struct request){0};
    if (options->fault) {
        *error = *options->fault;
        return false;
    }
    if (!caller_inspect(&request->caller, error))
        return false;
    if (!options->profiles.count &&
        !profile_load(&request->profile, "default", &request->caller, error))
        return false;
    /* Nobody named the default, so it cannot acknowledge running unconfined. */
    request->profile.acknowledgement_inherited = true;
    LIST_EACH(name, &options->profiles)
        if (!profile_load(&request->profile, *name, &request->caller, error))
            return false;
    return flags_apply(options, &request->profile, error) &&
           policy_resolve(&request->policy, &request->profile, &request->caller, mode, error);
}
