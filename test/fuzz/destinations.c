/* The input is tried as each kind of entry. What is accepted is normal, and opens only itself. */
#include <stdlib.h>
#include <string.h>

#include "lib/destinations.h"
#include "test/fuzz/support.h"

static entry_list only(const char *text)
{
    entry_list list = {0};

    LIST_ADD(&list, (struct entry){.text = text, .origin = "input"});
    return list;
}

static bool resolve(struct network_keys keys, struct network *network)
{
    struct error error = {0};

    if (destinations_resolve(&keys, network, &error))
        return true;
    REQUIRE(error.code == ERROR_PROFILE && starts_with(error.message, "input: "));
    return false;
}

static void check_port(const char *text)
{
    struct network network;
    char *end;

    if (resolve((struct network_keys){.ports = only(text)}, &network))
        REQUIRE(network.ports.items[0] && network.ports.items[0] == strtol(text, &end, 10) &&
                !*end);
}

static void check_target(const char *text)
{
    struct network network;

    if (!resolve((struct network_keys){.targets = only(text)}, &network))
        return;
    const struct target target = network.targets.items[0];
    const bool wildcard = target.name[0] == '.';
    const char *name = target.name + wildcard;

    REQUIRE(is_canonical(name) && target.port && wildcard == (strchr(text, '*') != NULL));
    REQUIRE(network_targets(&network, name, target.port) == !wildcard);
    REQUIRE(network_targets(&network, format("x.%s", name), target.port) == wildcard);
    REQUIRE(!network_targets(&network, format("x%s", name), 0));
    REQUIRE(!network_targets(&network, name, target.port == 1 ? 2 : 1));
}

static const char *spell(const struct endpoint *endpoint)
{
    char text[ADDRESS_TEXT_SIZE];
    const struct prefix *prefix = &endpoint->prefix;

    return format("%s/%u:%u", address_text(&prefix->address, text),
                  prefix->bits - (address_is_ipv4(&prefix->address) ? 96 : 0), endpoint->port);
}

static void check_address(const char *text)
{
    struct network network;
    struct network again;

    if (!resolve((struct network_keys){.addresses = only(text)}, &network))
        return;
    const struct endpoint *endpoint = network.addresses.items;
    REQUIRE(endpoint->port && endpoint->prefix.bits <= 128);
    REQUIRE(resolve((struct network_keys){.addresses = only(spell(endpoint))}, &again));
    REQUIRE(strcmp(spell(endpoint), spell(again.addresses.items)) == 0);

    for (unsigned bit = 0; bit < 128; bit++) {
        struct destination near = {.address = endpoint->prefix.address, .port = endpoint->port};
        near.address.bytes[bit / 8] ^= (uint8_t)(0x80U >> bit % 8);
        REQUIRE(prefix_contains(&endpoint->prefix, &near.address) ==
                (bit >= endpoint->prefix.bits));
        if (bit % 8 != endpoint->prefix.bits % 8 || network_decide(&network, &near) != RULING_ALLOW)
            continue;
        const enum address_class class = address_classify(&near.address);
        REQUIRE(bit >= endpoint->prefix.bits && (class == CLASS_PUBLIC || class == CLASS_PRIVATE));
    }
}

static bool resolve_proxy(const char *url, struct network *network)
{
    return resolve((struct network_keys){.targets = only("a.test:1"), .proxy = *only(url).items},
                   network);
}

static void check_proxy(const char *text)
{
    struct network network;
    struct network plain;

    if (!resolve_proxy(text, &network))
        return;
    const struct proxy *proxy = &network.proxy;
    REQUIRE(proxy->port && !strchr(proxy->route, '@'));
    REQUIRE(!proxy->credentials == !strchr(text, '@'));
    REQUIRE(!proxy->credentials || strlen(proxy->credentials) * 4 / 3 < 6000);

    /* The route names the same proxy, and the fingerprint does not tell the two apart. */
    REQUIRE(resolve_proxy(proxy->route, &plain) && !plain.proxy.credentials);
    const string_list lines = destinations_describe(&network);
    const string_list plain_lines = destinations_describe(&plain);
    REQUIRE(strcmp(names_join(&lines, SIZE_MAX), names_join(&plain_lines, SIZE_MAX)) == 0);
}

void fuzz(const uint8_t *bytes, size_t size, const char *text)
{
    check_port(text);
    check_target(text);
    check_address(text);
    check_proxy(text);
}
