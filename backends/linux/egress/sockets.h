/* Socket addresses, and the layout of the namespace's own. */
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "backends/linux/kernel.h"
#include "lib/address.h"

enum { DNS_PORT = 53 };

/*
 * Synthetic addresses come from the benchmarking ranges, which no real destination has. Each holds
 * a number in its last bits. Number 1 is the namespace's own, for clients that check for one.
 */
enum { SYNTHETIC_NUMBERS = 1 << 17, OWN_NUMBER = 1 };

extern const struct prefix synthetic_ranges[2]; /* IPv4, IPv6 */
extern const struct address ipv4_any, loopbacks[2];

struct address synthetic_address(uint32_t number, bool ipv6);

/* 0 if the address is not synthetic. */
uint32_t synthetic_number(const struct address *address);

union socket_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

union socket_address socket_address(const struct address *address, uint16_t port);
socklen_t socket_address_size(const union socket_address *address);
struct address socket_address_host(const union socket_address *address);
uint16_t socket_address_port(const union socket_address *address);

bool switch_on(int fd, int level, int option);

/* Closes with a reset, so that the peer cannot take a cut for a clean end. */
void socket_abort(int fd);
void socket_reset_on_close(int fd, bool reset);
