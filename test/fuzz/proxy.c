/* A reply's head ends at its first empty line, and credentials cannot add to a request. */
#include <stdlib.h>
#include <string.h>

#include "backends/linux/egress/wire.h"
#include "lib/names.h"
#include "test/fuzz/support.h"

enum { LONGEST_CREDENTIALS = 4097 };

static size_t end_of(const char *bytes, size_t size, const char *mark)
{
    const char *found = memmem(bytes, size, mark, strlen(mark));

    return found ? (size_t)(found - bytes) + strlen(mark) : SIZE_MAX;
}

static void check_reply(const char *bytes, size_t size, const char *text)
{
    int status;
    int again;
    const size_t head = proxy_reply(bytes, size, &status);
    const size_t bare = end_of(bytes, size, "\n\n");
    const size_t full = end_of(bytes, size, "\n\r\n");
    const size_t first = bare < full ? bare : full;

    REQUIRE(head <= size && (head || (!status && size < PROXY_MOST_BYTES && first == SIZE_MAX)));
    if (!status)
        return;
    REQUIRE(starts_with(text, "HTTP/1.") && strtol(substring(text + 9, 3), NULL, 10) == status);
    REQUIRE(head == first);
    REQUIRE(proxy_reply(bytes, head, &again) == head && again == status);
    REQUIRE(head > PROXY_MOST_BYTES || proxy_reply(bytes, head - 1, &again) == 0);
}

static const char *decode_base64(const char *text, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *decoded = allocate(length + 1, 1);
    unsigned group = 0;

    for (size_t i = 0, size = 0; i < length && text[i] != '='; i++) {
        const char *digit = strchr(digits, text[i]);
        REQUIRE(digit);
        group = group << 6 | (unsigned)(digit - digits);
        if (i % 4)
            decoded[size++] = (char)(group >> (6 - 2 * (i % 4)));
    }
    return decoded;
}

static void check_request(const char *text, uint16_t port)
{
    const struct proxy proxy = {.credentials = substring(text, strnlen(text, LONGEST_CREDENTIALS))};
    char host[HOST_NAME_SIZE];
    char request[PROXY_MOST_BYTES];

    if (!host_name_canonical(text, strcspn(text, ":"), host))
        memcpy(host, "a.test", sizeof "a.test");
    REQUIRE(is_canonical(host));
    const char *start = format("CONNECT %s:%u HTTP/1.1\r\nHost: %s:%u\r\n"
                               "Proxy-Authorization: Basic ",
                               host, port, host, port);
    const size_t size = proxy_request(&proxy, host, port, request);
    const size_t length = (strlen(proxy.credentials) + 2) / 3 * 4;

    REQUIRE(size == strlen(start) + length + 4 && starts_with(request, start));
    REQUIRE(memcmp(request + size - 4, "\r\n\r\n", 4) == 0);
    REQUIRE(strcmp(decode_base64(request + strlen(start), length), proxy.credentials) == 0);
}

void fuzz(const uint8_t *bytes, size_t size, const char *text)
{
    check_reply((const char *)bytes, size, text);
    check_request(text, (uint16_t)(size * 251));
}
