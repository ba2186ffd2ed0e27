/* IP addresses, and the one table of their classes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* IPv4 is held in its mapped form, ::ffff:a.b.c.d. */
struct address {
    uint8_t bytes[16];
};

struct prefix {
    struct address address;
    unsigned bits; /* of all 128 */
};

enum { IPV4_OFFSET = 12, ADDRESS_TEXT_SIZE = 48 };

enum address_class { CLASS_PUBLIC, CLASS_PRIVATE, CLASS_LOOPBACK, CLASS_METADATA, CLASS_RESERVED };

struct address_range {
    struct prefix prefix;
    enum address_class class;
};

/* The first match decides. An address with none is public. */
extern const struct address_range address_ranges[];
extern const size_t address_range_count;

/* The table cannot know the host's own addresses, which are loopback too. */
enum address_class address_classify(const struct address *address);

struct address address_from_ipv4(const void *four_bytes);
bool address_is_ipv4(const struct address *address);
bool prefix_contains(const struct prefix *prefix, const struct address *address);

/* "10.1.0.0/16", "2001:db8::1". Bits past the prefix are cleared. */
bool prefix_parse(const char *text, struct prefix *prefix);

/* IPv6 comes in brackets, ready for a port. Returns `text`. */
const char *address_text(const struct address *address, char text[static ADDRESS_TEXT_SIZE]);
