#include "backends/linux/egress/loop.h"

#include <stdlib.h>

#include "lib/clock.h"

bool loop_watch(struct relay *relay, struct watch *watch, uint32_t interest)
{
    /* Out of the loop, not just idle: a hang-up is reported whatever the interest. */
    const int change = !interest ? EPOLL_CTL_DEL : watch->interest ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    struct epoll_event event = {.events = interest, .data.ptr = watch};

    if (interest != watch->interest && epoll_ctl(relay->epoll, change, watch->fd, &event) < 0)
        return false;
    watch->interest = interest;
    return true;
}

void loop_close(struct relay *relay, struct watch *watch, bool reset)
{
    if (watch->fd < 0)
        return;
    for (int i = 0; i < relay->event_count; i++)
        if (relay->events[i].data.ptr == watch)
            relay->events[i].data.ptr = NULL;
    loop_watch(relay, watch, 0); /* a copy of the descriptor elsewhere would keep it registered */
    if (reset)
        socket_abort(watch->fd);
    else
        close(watch->fd);
    watch->fd = -1;
    watch->interest = 0;
}

int64_t loop_now_ms(void)
{
    return clock_now() / 1000;
}

void *loop_allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        out_of_memory();
    return memory;
}
