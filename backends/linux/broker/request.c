#include "backends/linux/broker/request.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "backends/linux/inside/thread.h"

struct job {
    int listener;
    uint64_t id;
    slow_work *work;
    max_align_t data[];
};

/* The broker's copy is closed before the caller goes on, or its exec might meet ETXTBSY. */
static int hand_over(int listener, uint64_t id, struct answer answer)
{
    const int fd CLOSING = answer.value;
    const struct seccomp_notif_addfd addition = {
        .id = id, .srcfd = (uint32_t)fd, .newfd_flags = answer.close_on_exec ? O_CLOEXEC : 0};
    const int theirs = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition);

    return theirs < 0 ? -errno : theirs;
}

void request_answer(int listener, uint64_t id, struct answer answer)
{
    const int value = answer.kind == ANSWER_FILE ? hand_over(listener, id, answer) : answer.value;
    const struct seccomp_notif_resp response = {
        .id = id,
        .val = value < 0 ? 0 : value,
        .error = value < 0 ? value : 0,
        .flags = answer.kind == ANSWER_CONTINUE ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0,
    };

    if (answer.kind != ANSWER_LATER)
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static void *run_job(void *argument)
{
    struct job *job = argument;

    request_answer(job->listener, job->id, job->work(job->data));
    free(job);
    return NULL;
}

struct answer request_defer(const struct request *request, slow_work *work, const void *data,
                            size_t size)
{
    struct job *job = malloc(sizeof *job + size);

    if (!job)
        out_of_memory();
    *job = (struct job){request->broker->stage->listener, request->id, work};
    memcpy(job->data, data, size);
    /* With no thread to be had, the other calls wait. */
    if (!thread_start(run_job, job))
        run_job(job);
    return (struct answer){ANSWER_LATER, 0, false};
}
