/* Nothing is accepted in which a lenient server would find another host's name. */
#include <string.h>
#include <strings.h>

#include "backends/linux/egress/wire.h"
#include "test/fuzz/support.h"

enum { RECORD_HEADER = 5, ALERT = 21, HANDSHAKE = 22, SESSION_OFFSET = 38 };

static const char host[] = "a.test";

static size_t pair(const uint8_t *bytes)
{
    return (size_t)bytes[0] << 8 | bytes[1];
}

/* The contents of the first handshake records, past any alerts, as far as they have arrived. */
static size_t reassemble(const uint8_t *bytes, size_t size, uint8_t *message)
{
    size_t length = 0;
    size_t at = 0;

    while (at + RECORD_HEADER <= size && bytes[at] == ALERT && pair(bytes + at + 3) == 2)
        at += RECORD_HEADER + 2;
    while (at + RECORD_HEADER <= size && bytes[at] == HANDSHAKE) {
        size_t left = pair(bytes + at + 3);
        for (at += RECORD_HEADER; left > 0 && at < size; left--)
            message[length++] = bytes[at++];
    }
    return length;
}

/* It believes only the lengths that it needs to find a name. */
static bool server_sees_other_host(const uint8_t *message, size_t size)
{
    if (size <= SESSION_OFFSET || message[0] != 1)
        return false;
    const size_t declared = 4 + ((size_t)message[1] << 16 | pair(message + 2));
    const size_t end = declared < size ? declared : size;
    size_t at = SESSION_OFFSET + 1U + message[SESSION_OFFSET];

    at += at + 2 <= end ? 2 + pair(message + at) : end;
    at += at < end ? 1U + message[at] : end;
    for (at += 2; at + 9 <= end; at += 4 + pair(message + at + 2)) {
        const char *name = (const char *)message + at + 9;
        size_t length = pair(message + at + 7);
        if (pair(message + at) != 0 || pair(message + at + 2) < 5 || at + 9 + length > end)
            continue;
        length -= length > 0 && name[length - 1] == '.';
        if (length != strlen(host) || strncasecmp(name, host, length) != 0)
            return true;
    }
    return false;
}

/* The same message in records of `step` bytes. */
static enum hello check_in_records(const uint8_t *message, size_t size, uint8_t step)
{
    uint8_t *bytes = allocate(size, 1 + RECORD_HEADER);
    char other[HOST_NAME_SIZE];
    size_t length = 0;

    for (size_t at = 0; at < size; at += step) {
        const uint8_t part = size - at < step ? (uint8_t)(size - at) : step;
        memcpy(bytes + length, (uint8_t[]){HANDSHAKE, 3, 1, 0, part}, RECORD_HEADER);
        memcpy(bytes + length + RECORD_HEADER, message + at, part);
        length += RECORD_HEADER + part;
    }
    return hello_check(bytes, length, host, other);
}

void fuzz(const uint8_t *bytes, size_t size, const char *text)
{
    char other[HOST_NAME_SIZE];
    uint8_t *message = allocate(size, 1);
    const size_t length = reassemble(bytes, size, message);
    const enum hello verdict = hello_check(bytes, size, host, other);

    REQUIRE(verdict != HELLO_INCOMPLETE || size < HELLO_MOST_BYTES);
    REQUIRE(verdict != HELLO_OTHER_HOST || memchr(other, '\0', sizeof other));
    REQUIRE(verdict != HELLO_ACCEPTED || !server_sees_other_host(message, length));
    if (size == 0)
        return;

    /* Where the client cuts its bytes, into packets or into records, gains it nothing. */
    const uint8_t choice = bytes[size - 1];
    const size_t cuts[] = {size - 1, size * choice / 256, choice % 8U % size};
    for (size_t i = 0; i < COUNT(cuts) && verdict != HELLO_ACCEPTED; i++)
        REQUIRE(hello_check(bytes, cuts[i], host, other) != HELLO_ACCEPTED);
    if (verdict == HELLO_OTHER_HOST)
        REQUIRE(check_in_records(message, length, choice | 1) != HELLO_ACCEPTED);
}
