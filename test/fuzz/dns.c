/* A query's name is the one on the wire, and its answer is well formed. */
#include <string.h>
#include <strings.h>

#include "backends/linux/egress/wire.h"
#include "test/fuzz/support.h"

enum { RECORD_HEAD = 12, ADDRESSES = 64 };

static void check_name(const struct dns_query *query, const uint8_t *bytes)
{
    const char *label = (const char *)bytes + DNS_HEADER;

    REQUIRE(is_canonical(query->name));
    for (const char *name = query->name; *name; name += *name == '.') {
        const size_t length = strcspn(name, ".");
        REQUIRE((size_t)label[0] == length && strncasecmp(label + 1, name, length) == 0);
        label += 1 + length;
        name += length;
    }
    REQUIRE(*label == 0 && label + 5 == (const char *)bytes + query->echo_size);
}

static void check_answer(const struct dns_query *query, const uint8_t *bytes, size_t count)
{
    struct address addresses[ADDRESSES];
    uint8_t answer[DNS_MOST_BYTES];
    struct dns_query reflected;
    const bool ipv4 = query->type == DNS_TYPE_A;
    const size_t length = ipv4 ? 4 : 16;
    size_t at = query->echo_size;
    size_t records = 0;

    for (uint8_t i = 0; i < (uint8_t)ADDRESSES; i++)
        addresses[i] = i % 2 ? address_from_ipv4((uint8_t[]){192, 0, 2, i})
                             : (struct address){{0x20, 0x01, 0x0d, 0xb8, [15] = i}};
    const size_t size = dns_answer(query, DNS_OK, addresses, count, answer);

    REQUIRE(size <= sizeof answer && memcmp(answer, bytes, 2) == 0);
    REQUIRE(memcmp(answer + DNS_HEADER, bytes + DNS_HEADER, at - DNS_HEADER) == 0);
    for (size_t i = ipv4; (ipv4 || query->type == DNS_TYPE_AAAA) && i < count &&
                          at + RECORD_HEAD + length <= sizeof answer;
         i += 2, records++) {
        REQUIRE(answer[at + 3] == query->type && answer[at + RECORD_HEAD - 1] == length);
        REQUIRE(memcmp(answer + at + RECORD_HEAD, addresses[i].bytes + 16 - length, length) == 0);
        at += RECORD_HEAD + length;
    }
    REQUIRE(at == size && answer[7] == records && answer[5] == (query->echo_size > DNS_HEADER));
    /* Answering an answer would loop. */
    REQUIRE(!dns_parse(answer, size, &reflected) && reflected.echo_size == 0);
}

void fuzz(const uint8_t *bytes, size_t size, const char *text)
{
    struct dns_query query;
    const bool parsed = dns_parse(bytes, size, &query);

    REQUIRE(query.echo_size <= size && query.echo_size <= sizeof query.echo);
    REQUIRE(parsed == (query.echo_size > DNS_HEADER) && (parsed || !query.valid));
    REQUIRE(memchr(query.name, '\0', sizeof query.name));
    if (query.valid)
        check_name(&query, bytes);
    if (query.echo_size)
        check_answer(&query, bytes, bytes[0] % ADDRESSES);
}
