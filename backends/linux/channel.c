#include "backends/linux/channel.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>

union control {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(struct ucred))];
};

bool channel_pair(int ends[static 2])
{
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
}

bool channel_send(int channel, enum message_kind kind, int value, const char *text, int fd)
{
    struct message message = {.kind = kind, .value = value};
    const size_t length = text ? strnlen(text, sizeof message.text - 1) : 0;
    struct iovec part = {&message, offsetof(struct message, text) + length};
    union control control = {.space = {0}};
    struct msghdr header = {.msg_iov = &part, .msg_iovlen = 1};

    if (length)
        memcpy(message.text, text, length);
    if (fd >= 0) {
        header.msg_control = &control;
        header.msg_controllen = CMSG_SPACE(sizeof fd);
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    }
    return sendmsg(channel, &header, MSG_NOSIGNAL) >= 0;
}

bool channel_send_outcome(int channel, const struct outcome *outcome)
{
    const struct message message = {.kind = MESSAGE_ENDED, .outcome = *outcome};

    return send(channel, &message, offsetof(struct message, outcome) + sizeof *outcome,
                MSG_NOSIGNAL) >= 0;
}

enum message_kind channel_receive(int channel, struct message *message)
{
    struct iovec part = {message, sizeof *message - 1};
    union control control;
    struct msghdr header = {.msg_iov = &part,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    ssize_t size;

    /* A peer that left with a message unread causes one reset, ahead of its own last words. */
    do
        size = recvmsg(channel, &header, MSG_CMSG_CLOEXEC);
    while (size < 0 && (errno == EINTR || errno == ECONNRESET));

    message->fd = -1;
    if (size < (ssize_t)offsetof(struct message, text))
        return message->kind = MESSAGE_CLOSED;
    ((char *)message)[size] = '\0';
    for (struct cmsghdr *extra = CMSG_FIRSTHDR(&header); extra; extra = CMSG_NXTHDR(&header, extra))
        memcpy(extra->cmsg_type == SCM_RIGHTS ? &message->fd : &message->sender, CMSG_DATA(extra),
               sizeof(int)); /* a ucred starts with the pid */
    return message->kind;
}
