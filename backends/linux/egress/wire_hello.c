#include "backends/linux/egress/wire.h"

#include <stdio.h>
#include <string.h>

enum {
    RECORD_HEADER = 5,
    RECORD_FIRST_TYPE = 20,
    RECORD_ALERT = 21,
    RECORD_HANDSHAKE = 22,
    RECORD_LAST_TYPE = 24,
    MAJOR_VERSION = 3,
    HANDSHAKE_HEADER = 4,
    CLIENT_HELLO = 1,
    VERSION_AND_RANDOM = 34,
    SERVER_NAME = 0,
};

/* A view of bytes. Reading past its end marks it and all views made from it as broken. */
struct reader {
    const uint8_t *bytes;
    size_t size;
    bool *broken;
};

static struct reader take(struct reader *reader, size_t size)
{
    if (size > reader->size) {
        *reader->broken = true;
        size = reader->size;
    }
    const struct reader part = {reader->bytes, size, reader->broken};
    reader->bytes += size;
    reader->size -= size;
    return part;
}

static size_t take_number(struct reader *reader, size_t width)
{
    const struct reader digits = take(reader, width);
    size_t value = 0;

    for (size_t i = 0; i < digits.size; i++)
        value = value << 8 | digits.bytes[i];
    return value;
}

static struct reader take_vector(struct reader *reader, size_t width)
{
    return take(reader, take_number(reader, width));
}

/* Every name is checked, for servers differ in which of several they believe. */
static bool names_only(struct reader extension, const char *host, char other[static HOST_NAME_SIZE])
{
    struct reader list = take_vector(&extension, 2);

    *extension.broken |= extension.size > 0;
    while (list.size) {
        take(&list, 1);
        const struct reader name = take_vector(&list, 2);
        if (host_name_canonical((const char *)name.bytes, name.size, other) &&
            strcmp(other, host) == 0)
            continue;
        snprintf(other, HOST_NAME_SIZE, "%.*s", (int)name.size, (const char *)name.bytes);
        return false;
    }
    return true;
}

static enum hello check_message(struct reader message, const char *host,
                                char other[static HOST_NAME_SIZE])
{
    if (take_number(&message, 1) != CLIENT_HELLO)
        return HELLO_MALFORMED;
    struct reader body = take_vector(&message, 3);
    take(&body, VERSION_AND_RANDOM);
    take_vector(&body, 1); /* session */
    take_vector(&body, 2); /* cipher suites */
    take_vector(&body, 1); /* compression methods */

    struct reader extensions = body.size ? take_vector(&body, 2) : body;
    while (extensions.size) {
        const size_t type = take_number(&extensions, 2);
        const struct reader extension = take_vector(&extensions, 2);
        if (type == SERVER_NAME && !names_only(extension, host, other))
            return *message.broken ? HELLO_MALFORMED : HELLO_OTHER_HOST;
    }
    return *message.broken || body.size || message.size ? HELLO_MALFORMED : HELLO_ACCEPTED;
}

/* Some servers ignore the record's version, and skip alerts and empty records before a hello. */
static bool may_be_tls(const uint8_t *bytes, size_t size)
{
    if (size > 0 && (bytes[0] < RECORD_FIRST_TYPE || bytes[0] > RECORD_LAST_TYPE))
        return false;
    if (size <= RECORD_HEADER || bytes[1] == MAJOR_VERSION)
        return true;
    const int length = bytes[3] << 8 | bytes[4];
    return bytes[0] == RECORD_HANDSHAKE ? length == 0 || bytes[RECORD_HEADER] == CLIENT_HELLO
                                        : bytes[0] == RECORD_ALERT && length == 2;
}

enum hello hello_check(const uint8_t *bytes, size_t size, const char *host,
                       char other[static HOST_NAME_SIZE])
{
    uint8_t message[HELLO_MOST_BYTES];
    bool cut_short = false;
    bool broken = false;
    struct reader records = {bytes, size < sizeof message ? size : sizeof message, &cut_short};
    size_t length = 0;

    if (!may_be_tls(bytes, size))
        return HELLO_ACCEPTED;

    /* A hello may be spread over any number of records. */
    while (length < HANDSHAKE_HEADER ||
           length < HANDSHAKE_HEADER + (size_t)(message[1] << 16 | message[2] << 8 | message[3])) {
        const size_t type = take_number(&records, 1);
        take(&records, 2);
        const struct reader fragment = take_vector(&records, 2);
        if (cut_short)
            return size < sizeof message ? HELLO_INCOMPLETE : HELLO_MALFORMED;
        if (type != RECORD_HANDSHAKE || !fragment.size)
            return HELLO_MALFORMED;
        memcpy(message + length, fragment.bytes, fragment.size);
        length += fragment.size;
    }
    return check_message((struct reader){message, length, &broken}, host, other);
}
