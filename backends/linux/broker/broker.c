#include "backends/linux/broker/broker.h"

#include <poll.h>

#include "backends/linux/broker/target.h"
#include "backends/linux/inside/thread.h"
#include "backends/linux/rights.h"

static struct answer dispatch(struct broker *broker, const struct seccomp_notif *notification)
{
    const unsigned duties = broker->stage->plan.duties;
    const struct request request = {broker, calls_find(duties, &notification->data),
                                    notification->id, (pid_t)notification->pid,
                                    notification->data.args};

    if (!request.call)
        return refuse(EPERM);
    const struct answer answer = request.call->handle(&request);
    if (answer.kind != ANSWER_DECLINE)
        return answer;
    return request.call->duties & duties & (DUTIES_THAT_GUARD | DUTY_SIGNALS) ? refuse(EPERM)
                                                                              : CONTINUE;
}

static void *serve(void *argument)
{
    struct broker *broker = argument;
    struct pollfd listener = {broker->stage->listener, POLLIN, 0};

    /* From Linux 6.6: switch straight to the other side, on the same processor. */
    ioctl(listener.fd, NOTIFY_SET_FLAGS, NOTIFY_SYNC_WAKE_UP);
    for (;;) {
        struct seccomp_notif notification = {0};
        if (ioctl(listener.fd, SECCOMP_IOCTL_NOTIF_RECV, &notification) == 0)
            request_answer(listener.fd, notification.id, dispatch(broker, &notification));
        else if (poll(&listener, 1, 0) > 0 && (listener.revents & (POLLHUP | POLLNVAL)))
            return NULL;
    }
}

/* Yama may forbid it. The child is still a copy of this process, so it has this address too. */
static bool can_inspect(const struct stage *stage)
{
    const struct request probe = {.thread = stage->command};
    int value;

    return target_read(&probe, (uintptr_t)&stage->channel, &value, sizeof value);
}

bool broker_start(struct stage *stage, struct error *error)
{
    struct broker *broker = allocate(1, sizeof *broker);
    struct stat proc;

    if (stage->listener < 0)
        return true;
    if (stat("/proc/self", &proc) < 0)
        return FAIL_ERRNO(error, ERROR_NO_BACKEND, "cannot reach /proc/self");
    *broker =
        (struct broker){stage, &stage->plan.rules, rights_split(&stage->plan), proc.st_dev, {0}};
    for (size_t i = 0; i < MOST_PTYS; i++)
        broker->ptys[i] = -1;
    if (!thread_start(serve, broker))
        return FAIL_ERRNO(error, ERROR_INTERNAL, "cannot start the broker");
    if (can_inspect(stage))
        stage->installed |= INSTALLED_BROKER;
    return true;
}
