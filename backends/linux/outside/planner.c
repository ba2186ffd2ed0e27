#include "backends/linux/outside/planner.h"

#include "backends/linux/outside/baseline.h"
#include "backends/linux/outside/descriptors.h"
#include "backends/linux/outside/private.h"
#include "backends/linux/outside/rungs.h"
#include "backends/linux/rights.h"
#include "lib/environment.h"

static enum access ungated(enum access access)
{
    return access == ACCESS_GATED ? ACCESS_DENY : access;
}

/* To the kernel, gated is denied. */
static claim_list copy_claims(const claim_list *claims)
{
    claim_list copy = {0};

    LIST_EACH(claim, claims) {
        LIST_ADD(&copy, *claim);
        copy.items[copy.count - 1].read = ungated(claim->read);
        copy.items[copy.count - 1].write = ungated(claim->write);
    }
    return copy;
}

/* On rung 1 read-only mounts guard metadata, except of what the view does not hold. */
static bool metadata_is_exposed(const struct plan *plan)
{
    struct stat status;

    /* Root owns the entries of /proc, whose modes every mount of it shares. */
    if (plan->rung == RUNG_2 || geteuid() == 0)
        return true;
    LIST_EACH(descriptor, &plan->descriptors)
        if (descriptor->kind == INHERIT_FILE &&
            (descriptor->at.node != NODE_DEVICE || fstat(descriptor->fd, &status) < 0 ||
             status.st_uid == geteuid()))
            return true;
    return false;
}

static unsigned choose_duties(const struct plan *plan)
{
    const unsigned *splits = rights_split(plan);
    unsigned split = 0;
    unsigned duties = 0;

    for (size_t i = 0; i < plan->rules.count; i++)
        split |= splits[i];
    if (split & RIGHT_MAKE)
        duties |= DUTY_CREATE;
    if (split & (RIGHT_WRITE | RIGHT_REMOVE))
        duties |= DUTY_MODIFY;
    LIST_EACH(rule, &plan->rules)
        duties |= rule_splits_reading(plan, rule) ? DUTY_READ : 0;
    if (metadata_is_exposed(plan))
        duties |= DUTY_METADATA | (plan->abi < ABI_TRUNCATE ? DUTY_TRUNCATE | DUTY_ODD_OPENS : 0);
    if (plan->rung == RUNG_2 && plan->abi < ABI_DEVICE_IOCTL)
        duties |= DUTY_ODD_OPENS;
    if (plan->abi < ABI_UNIX_PATHS || plan_inherits(plan, INHERIT_TCP))
        duties |= DUTY_GUARD_CONNECT;
    else if (split & RIGHT_SOCKET)
        duties |= DUTY_SERVE_CONNECT;
    if (plan->rung == RUNG_2)
        duties |= DUTY_DEVICES | DUTY_PROCESSES | DUTY_WATCHES |
                  (plan->abi < ABI_SCOPES ? DUTY_SIGNALS : 0);
    /* The keeper's threads share its limits. Without a broker the filter knows them all by number.
     */
    return duties ? duties | DUTY_LIMITS : 0;
}

bool planner_fill(struct plan *plan, const struct executor *executor, struct error *error)
{
    const struct policy *policy = executor->policy;
    const struct command *command = executor->command;
    claim_list claims = copy_claims(&policy->claims);
    size_t count = 0;

    plan->network = policy->profile->network == ACCESS_ALLOW;
    plan->syscalls = policy->profile->syscalls;
    if (!baseline_declare(&claims, policy->caller, error))
        return false;
    const struct private_places places = private_declare(plan, policy, &claims);
    plan->rules = rules_build(&claims);
    LIST_EACH(rule, &plan->rules)
        if (plan->rung == RUNG_1 && rule_shows_host(rule) && path_within(rule->at.path, "/dev/pts"))
            return FAIL(
                error, ERROR_NO_BACKEND,
                "its /dev/pts is private, so it cannot hold %s; pass that terminal with --keep-fd",
                rule->at.path);
    if (!descriptors_inspect(plan, &command->kept, error))
        return false;
    plan->duties = choose_duties(plan);

    while (command->arguments && command->arguments[count])
        count++;
    plan->arguments = allocate(count + 1, sizeof *plan->arguments);
    for (size_t i = 0; i < count; i++)
        plan->arguments[i] = command->arguments[i];
    plan->directory = command->directory;
    plan->environment =
        environment_finish(policy, (plan->rung == RUNG_1 ? rung1_backend : rung2_backend).name,
                           places.home, places.temporary);
    return true;
}
