#include "lib/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/memory.h"

// clang-format off
#define V4(a, b, c, d, bits) {{{[10] = 0xff, 0xff, a, b, c, d}}, 96 + (bits)}
#define V6(bits, ...) {{{__VA_ARGS__}}, bits}

const struct address_range address_ranges[] = {
    {V4(169, 254, 0, 0, 16), CLASS_METADATA},
    {V4(100, 100, 100, 200, 32), CLASS_METADATA},                           /* Alibaba */
    {V4(168, 63, 129, 16, 32), CLASS_METADATA},                             /* Azure */
    {V4(192, 0, 0, 192, 32), CLASS_METADATA},                               /* Oracle */
    {V6(10, 0xfe, 0x80), CLASS_METADATA},
    {V6(32, 0xfd, 0x00, 0x0e, 0xc2), CLASS_METADATA},                       /* AWS */
    {V6(128, 0xfd, 0x20, 0x00, 0xce, [14] = 0x02, 0x54), CLASS_METADATA},   /* Google */
    {V6(128, 0xfd, 0x00, 0x00, 0xc1, [12] = 169, 254, 169, 254), CLASS_METADATA}, /* Oracle */
    {V6(128, 0xfd, 0x00, 169, 254, 169, 254, [15] = 1), CLASS_METADATA},    /* Akamai */
    {V6(128, 0xfd, 0x00, 0x00, 0x42, [15] = 0x42), CLASS_METADATA},         /* Scaleway */

    {V4(127, 0, 0, 0, 8), CLASS_LOOPBACK},
    {V4(0, 0, 0, 0, 32), CLASS_LOOPBACK},
    {V6(127, 0), CLASS_LOOPBACK},                                           /* :: and ::1 */

    {V4(10, 0, 0, 0, 8), CLASS_PRIVATE},
    {V4(172, 16, 0, 0, 12), CLASS_PRIVATE},
    {V4(192, 168, 0, 0, 16), CLASS_PRIVATE},
    {V4(100, 64, 0, 0, 10), CLASS_PRIVATE},
    {V6(7, 0xfc), CLASS_PRIVATE},

    {V4(0, 0, 0, 0, 8), CLASS_RESERVED},
    {V4(192, 0, 0, 0, 24), CLASS_RESERVED},
    {V4(198, 18, 0, 0, 15), CLASS_RESERVED},                                /* benchmarking */
    {V4(224, 0, 0, 0, 3), CLASS_RESERVED},                                  /* multicast and up */
    {V6(96, 0), CLASS_RESERVED},
    {V6(48, 0x00, 0x64, 0xff, 0x9b, 0x00, 0x01), CLASS_RESERVED},           /* a site's own NAT64 */
    {V6(64, 0x01), CLASS_RESERVED},                                         /* discard */
    {V6(32, 0x20, 0x01), CLASS_RESERVED},                                   /* Teredo */
    {V6(48, 0x20, 0x01, 0x00, 0x02), CLASS_RESERVED},                       /* benchmarking */
    {V6(10, 0xfe, 0xc0), CLASS_RESERVED},                                   /* site-local */
    {V6(8, 0xff), CLASS_RESERVED},                                          /* multicast */
};

/* IPv6 ranges that carry an IPv4 address: NAT64 and 6to4. */
static const struct {
    struct prefix prefix;
    size_t offset;
} carriers[] = {{V6(96, 0x00, 0x64, 0xff, 0x9b), 12}, {V6(16, 0x20, 0x02), 2}};

static const struct prefix all_ipv4 = V4(0, 0, 0, 0, 0);
// clang-format on

const size_t address_range_count = COUNT(address_ranges);

struct address address_from_ipv4(const void *four_bytes)
{
    struct address address = all_ipv4.address;

    memcpy(address.bytes + IPV4_OFFSET, four_bytes, 4);
    return address;
}

bool address_is_ipv4(const struct address *address)
{
    return prefix_contains(&all_ipv4, address);
}

bool prefix_contains(const struct prefix *prefix, const struct address *address)
{
    const size_t whole = prefix->bits / 8;
    const unsigned rest = prefix->bits % 8;

    return memcmp(prefix->address.bytes, address->bytes, whole) == 0 &&
           (!rest || (prefix->address.bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0);
}

enum address_class address_classify(const struct address *address)
{
    struct address plain = *address;

    for (size_t i = 0; i < COUNT(carriers); i++)
        if (prefix_contains(&carriers[i].prefix, address))
            plain = address_from_ipv4(address->bytes + carriers[i].offset);
    for (size_t i = 0; i < COUNT(address_ranges); i++)
        if (prefix_contains(&address_ranges[i].prefix, &plain))
            return address_ranges[i].class;
    return CLASS_PUBLIC;
}

bool prefix_parse(const char *text, struct prefix *prefix)
{
    const size_t length = strcspn(text, "/");
    char host[ADDRESS_TEXT_SIZE];
    uint8_t ipv4[4];
    unsigned base = 0;

    if (length >= sizeof host)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)length, text);
    if (inet_pton(AF_INET, host, ipv4) == 1) {
        prefix->address = address_from_ipv4(ipv4);
        base = all_ipv4.bits;
    } else if (inet_pton(AF_INET6, host, prefix->address.bytes) != 1) {
        return false;
    }

    const char *digits = text + length + (text[length] == '/');
    const size_t count = strspn(digits, "0123456789");
    if (text[length] && (count == 0 || count > 3 || digits[count]))
        return false;
    prefix->bits = text[length] ? base + (unsigned)strtoul(digits, NULL, 10) : 128;
    for (unsigned bit = prefix->bits; bit < 128; bit++)
        prefix->address.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return prefix->bits <= 128;
}

const char *address_text(const struct address *address, char text[static ADDRESS_TEXT_SIZE])
{
    char plain[INET6_ADDRSTRLEN];

    if (address_is_ipv4(address))
        return inet_ntop(AF_INET, address->bytes + IPV4_OFFSET, text, ADDRESS_TEXT_SIZE);
    inet_ntop(AF_INET6, address->bytes, plain, sizeof plain);
    snprintf(text, ADDRESS_TEXT_SIZE, "[%s]", plain);
    return text;
}
