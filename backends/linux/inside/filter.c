#include "backends/linux/inside/filter.h"

#include <errno.h>
#include <sys/syscall.h>

#include "backends/linux/filter/program.h"

static bool choose(const struct plan *plan, bool brokered, struct sock_fprog *program,
                   struct error *error)
{
    const struct filter_key key = filter_key_for(plan, brokered);

    for (const struct precompiled *ready = precompiled_filters; ready->length; ready++) {
        if (filter_keys_equal(ready->key, key)) {
            *program = (struct sock_fprog){ready->length,
                                           (struct sock_filter *)precompiled_code + ready->start};
            return true;
        }
    }
    return filter_generate(key, program) ||
           FAIL(error, ERROR_INTERNAL, "cannot build the seccomp filter");
}

static int install(const struct sock_fprog *program, unsigned flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program);
}

bool filter_install(struct stage *stage, struct error *error)
{
    struct sock_fprog program;

    if (!choose(&stage->plan, true, &program, error))
        return false;
    /* Without WAIT_KILLABLE, from Linux 5.19, a signal can make a brokered call run twice. */
    stage->listener = install(&program, SECCOMP_FILTER_FLAG_NEW_LISTENER | FILTER_WAIT_KILLABLE);
    if (stage->listener < 0 && errno == EINVAL)
        stage->listener = install(&program, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (stage->listener < 0 && !choose(&stage->plan, false, &program, error))
        return false;
    if (stage->listener < 0 && install(&program, 0) < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot install a seccomp filter");
    stage->installed |= INSTALLED_SECCOMP;
    return true;
}
