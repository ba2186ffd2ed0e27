#include "backends/linux/egress/wire.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char *append_base64(char *out, const char *text)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

    for (size_t left = strlen(text); left > 0;) {
        const size_t count = left < 3 ? left : 3;
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? (unsigned char)*text++ : 0U);
        for (size_t i = 0; i < 4; i++)
            *out++ = digits[i <= count ? group >> (18 - 6 * i) & 63 : 64];
        left -= count;
    }
    return out;
}

size_t proxy_request(const struct proxy *proxy, const char *host, uint16_t port,
                     char request[static PROXY_MOST_BYTES])
{
    char *end = request + sprintf(request, "CONNECT %.253s:%u HTTP/1.1\r\nHost: %.253s:%u\r\n",
                                  host, port, host, port);

    /* Their length is limited when the profile is read. */
    if (proxy->credentials)
        end = stpcpy(append_base64(stpcpy(end, "Proxy-Authorization: Basic "), proxy->credentials),
                     "\r\n");
    return (size_t)(stpcpy(end, "\r\n") - request);
}

size_t proxy_reply(const char *bytes, size_t size, int *status)
{
    static const char shape[] = "HTTP/1.0 000";

    *status = 0;
    for (size_t i = 0; i < size && i < strlen(shape); i++)
        if (shape[i] == '0' ? !isdigit((unsigned char)bytes[i]) : shape[i] != bytes[i])
            return size;
    for (size_t end = strlen(shape) + 1; end < size; end++) {
        if (bytes[end] != '\n' ||
            (bytes[end - 1] != '\n' && (bytes[end - 1] != '\r' || bytes[end - 2] != '\n')))
            continue;
        *status = (bytes[9] - '0') * 100 + (bytes[10] - '0') * 10 + bytes[11] - '0';
        return end + 1;
    }
    return size < PROXY_MOST_BYTES ? 0 : size;
}
