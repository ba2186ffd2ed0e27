#include "backends/linux/egress/sockets.h"

#include <string.h>

const struct prefix synthetic_ranges[2] = {{{{[10] = 0xff, 0xff, 198, 18}}, 96 + 15},
                                           {{{0x20, 0x01, 0x00, 0x02}}, 96 + 15}};
const struct address ipv4_any = {{[10] = 0xff, 0xff}};
const struct address loopbacks[2] = {{{[10] = 0xff, 0xff, 127, 0, 0, 1}}, {{[15] = 1}}};

struct address synthetic_address(uint32_t number, bool ipv6)
{
    struct address address = synthetic_ranges[ipv6].address;

    address.bytes[13] |= (uint8_t)(number >> 16);
    address.bytes[14] = (uint8_t)(number >> 8);
    address.bytes[15] = (uint8_t)number;
    return address;
}

uint32_t synthetic_number(const struct address *address)
{
    const uint8_t *bytes = address->bytes;

    if (!prefix_contains(&synthetic_ranges[!address_is_ipv4(address)], address))
        return 0;
    return (uint32_t)(bytes[13] << 16 | bytes[14] << 8 | bytes[15]) % SYNTHETIC_NUMBERS;
}

union socket_address socket_address(const struct address *address, uint16_t port)
{
    union socket_address result = {.ipv6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};

    if (address_is_ipv4(address)) {
        result.ipv4.sin_family = AF_INET;
        memcpy(&result.ipv4.sin_addr, address->bytes + IPV4_OFFSET, sizeof result.ipv4.sin_addr);
    } else {
        memcpy(&result.ipv6.sin6_addr, address->bytes, sizeof address->bytes);
    }
    return result;
}

socklen_t socket_address_size(const union socket_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->ipv4 : sizeof address->ipv6;
}

struct address socket_address_host(const union socket_address *address)
{
    struct address host;

    if (address->any.sa_family == AF_INET)
        return address_from_ipv4(&address->ipv4.sin_addr);
    memcpy(host.bytes, &address->ipv6.sin6_addr, sizeof host.bytes);
    return host;
}

uint16_t socket_address_port(const union socket_address *address)
{
    return ntohs(address->ipv4.sin_port); /* at the same place in both */
}

bool switch_on(int fd, int level, int option)
{
    return setsockopt(fd, level, option, &(int){1}, sizeof(int)) == 0;
}

void socket_reset_on_close(int fd, bool reset)
{
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){reset, 0}, sizeof(struct linger));
}

void socket_abort(int fd)
{
    socket_reset_on_close(fd, true);
    close_descriptor(&fd);
}
