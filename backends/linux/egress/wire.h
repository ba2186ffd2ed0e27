/* The parsers of the command's and the proxy's bytes. They allocate nothing and keep no state. */
#pragma once

#include "lib/network.h"

enum { DNS_HEADER = 12, DNS_MOST_BYTES = 512, DNS_TYPE_A = 1, DNS_TYPE_AAAA = 28 };
enum dns_code { DNS_OK = 0, DNS_MALFORMED = 1, DNS_FAILED = 2, DNS_NO_SUCH_NAME = 3 };

struct dns_query {
    uint8_t echo[DNS_HEADER + 256 + 4]; /* the header and the question, for the answer */
    size_t echo_size;
    uint16_t type;
    bool valid;                /* `name` is a canonical host name */
    char name[HOST_NAME_SIZE]; /* otherwise as it came, with '?' for a dot or NUL in a label */
};

/* False if it is not a query with one question. `echo_size` is 0 if it deserves no answer. */
bool dns_parse(const uint8_t *bytes, size_t size, struct dns_query *query);

/* With as many of the addresses as are of the query's type and fit. Returns the size. */
size_t dns_answer(const struct dns_query *query, enum dns_code code,
                  const struct address *addresses, size_t count,
                  uint8_t answer[static DNS_MOST_BYTES]);

enum { HELLO_MOST_BYTES = 16 << 10 };
enum hello { HELLO_INCOMPLETE, HELLO_ACCEPTED, HELLO_OTHER_HOST, HELLO_MALFORMED };

/* The first bytes to a host: accepted if they are not TLS, or a hello that names no other host. */
enum hello hello_check(const uint8_t *bytes, size_t size, const char *host,
                       char other[static HOST_NAME_SIZE]);

enum { PROXY_MOST_BYTES = 8 << 10 };

/* Returns the size of the CONNECT request. */
size_t proxy_request(const struct proxy *proxy, const char *host, uint16_t port,
                     char request[static PROXY_MOST_BYTES]);

/* The size of the reply's head and its status, which is 0 if it is not HTTP; or 0 if incomplete. */
size_t proxy_reply(const char *bytes, size_t size, int *status);
