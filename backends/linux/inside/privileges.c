#include "backends/linux/inside/privileges.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

bool privileges_drop(struct stage *stage, struct error *error)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    const struct __user_cap_data_struct none[2] = {{0}};

    /* Only with CAP_SETPCAP. Without it, no_new_privs keeps even root's exec from using the set. */
    for (unsigned long capability = 0; prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;)
        capability++;
    if (syscall(SYS_capset, &header, none) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot drop privileges");
    stage->installed |= INSTALLED_NO_PRIVILEGES;
    return true;
}
