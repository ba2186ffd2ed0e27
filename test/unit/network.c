/* Address classes, targets, and the decision against a model that reads the profile's own text. */
#include <stdlib.h>
#include <string.h>

#include "lib/destinations.h"
#include "test/unit/support.h"

/* The ends of each range, and the addresses beside them. */
static const struct {
    enum address_class class;
    const char *texts;
} classes[] = {
    {CLASS_LOOPBACK, "127.0.0.0 127.255.255.255 0.0.0.0 :: ::1"},
    {CLASS_PRIVATE, "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 "
                    "100.64.0.0 100.127.255.255 100.100.100.201 fc00:: fdff::1 fd00:ec3::254"},
    {CLASS_METADATA, "169.254.0.0 169.254.169.254 169.254.255.255 100.100.100.200 168.63.129.16 "
                     "192.0.0.192 fe80:: febf::1 fd00:ec2::254 fd20:ce::254 fd00:c1::a9fe:a9fe "
                     "fd00:a9fe:a9fe::1 fd00:42::42"},
    {CLASS_RESERVED, "0.0.0.1 0.255.255.255 192.0.0.0 192.0.0.255 198.18.0.0 198.19.255.255 "
                     "224.0.0.0 240.0.0.0 255.255.255.255 ::2 ::192.0.2.1 64:ff9b:1::1 100::1 "
                     "2001::1 2001:2::1 fec0::1 ff02::1"},
    {CLASS_PUBLIC, "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 "
                   "128.0.0.0 168.63.129.17 169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 "
                   "192.0.1.0 192.0.2.1 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 "
                   "198.51.100.1 203.0.113.1 223.255.255.255 2001:db8::1 2003::1"},
};

static struct address address_of(const char *text)
{
    struct prefix prefix;

    CHECK(prefix_parse(text, &prefix) && prefix.bits == 128, "%s is not an address", text);
    return prefix.address;
}

static void check_class(const char *text, enum address_class class)
{
    const struct address address = address_of(text);

    CHECK(address_classify(&address) == class, "%s is not of class %d", text, class);
}

static void for_samples(void (*check)(const char *text, enum address_class class))
{
    for (size_t i = 0; i < COUNT(classes); i++)
        for (char *rest = format("%s", classes[i].texts); rest;)
            check(strsep(&rest, " "), classes[i].class);
}

static void addresses_have_their_classes(void **state)
{
    for_samples(check_class);
}

static void check_as_ipv6(const char *text, enum address_class class)
{
    const struct address address = address_of(text);
    const uint8_t *ipv4 = address.bytes + IPV4_OFFSET;

    if (strchr(text, ':'))
        return;
    check_class(format("::ffff:%s", text), class);
    check_class(format("64:ff9b::%s", text), class);
    check_class(format("2002:%02x%02x:%02x%02x::1", ipv4[0], ipv4[1], ipv4[2], ipv4[3]), class);
}

static void ipv4_written_as_ipv6_keeps_its_class(void **state)
{
    for_samples(check_as_ipv6);
}

static void prefixes_have_one_spelling(void **state)
{
    static const char *const invalid[] = {
        "",           "10.1",        "010.0.0.1",   "0x7f.0.0.1",  "2130706433",
        "10.0.0.0/",  "10.0.0.0/33", "10.0.0.0/-1", "10.0.0.0/8 ", "::/129",
        "fe80::1%lo", "[::1]"};
    char text[ADDRESS_TEXT_SIZE];
    struct prefix prefix;

    for (size_t i = 0; i < COUNT(invalid); i++)
        CHECK(!prefix_parse(invalid[i], &prefix), "accepted: %s", invalid[i]);
    assert_true(prefix_parse("10.255.2.3/9", &prefix));
    assert_string_equal(address_text(&prefix.address, text), "10.128.0.0");
    assert_true(prefix_parse("2001:DB8:0:0::1/32", &prefix));
    assert_string_equal(address_text(&prefix.address, text), "[2001:db8::]");
}

static void add(entry_list *list, const char *text)
{
    LIST_ADD(list, (struct entry){.text = text, .origin = "a test"});
}

static struct network resolve(const struct network_keys *keys)
{
    struct network network;
    struct error error;

    CHECK(destinations_resolve(keys, &network, &error), "%s", error.message);
    return network;
}

static void a_wildcard_covers_only_the_names_below_it(void **state)
{
    static const struct {
        const char *name;
        uint16_t port;
        bool covered;
    } rows[] = {
        {"x.a.test", 443, true}, {"y.x.a.test", 443, true},     {"x.a.test", 0, true},
        {"x.a.test", 80, false}, {"a.test", 0, false},          {"xa.test", 0, false},
        {"test", 0, false},      {"x.a.test.c.test", 0, false}, {"b.test", 22, true},
        {"b.test", 80, true},    {"b.test", 443, false},        {"x.b.test", 0, false},
    };
    struct network_keys keys = {0};

    add(&keys.targets, "b.test:80");
    add(&keys.targets, "*.A.Test.:443");
    add(&keys.targets, "b.test:22");
    const struct network network = resolve(&keys);
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK(network_targets(&network, rows[i].name, rows[i].port) == rows[i].covered, "%s:%u",
              rows[i].name, rows[i].port);
}

static const char *const ports[] = {"1", "80", "65535"};
static const char *const names[] = {"test", "a.test", "xa.test", "x.a.test", "y.x.a.test"};

/* Each with the listable ranges that hold it, written out so that the model needs no arithmetic. */
static const struct place {
    const char *text;
    enum address_class class;
    const char *within;
} places[] = {
    {"192.0.2.1", CLASS_PUBLIC, " 0.0.0.0/0 192.0.2.0/25 192.0.2.1 "},
    {"192.0.2.128", CLASS_PUBLIC, " 0.0.0.0/0 "},
    {"10.0.0.1", CLASS_PRIVATE, " 0.0.0.0/0 10.0.0.0/8 10.0.0.1 "},
    {"::ffff:10.0.0.2", CLASS_PRIVATE, " 0.0.0.0/0 10.0.0.0/8 "},
    {"2001:db8::1", CLASS_PUBLIC, " [::]/0 [2001:db8::1] "},
    {"fd00::1", CLASS_PRIVATE, " [::]/0 [fd00::/8] "},
    {"127.0.0.1", CLASS_LOOPBACK, " 0.0.0.0/0 "},
    {"::1", CLASS_LOOPBACK, " [::]/0 "},
    {"169.254.169.254", CLASS_METADATA, " 0.0.0.0/0 "},
    {"fd00:ec2::254", CLASS_METADATA, " [::]/0 [fd00::/8] "},
    {"224.0.0.1", CLASS_RESERVED, " 0.0.0.0/0 "},
};
static const char *const ranges[] = {"0.0.0.0/0", "192.0.2.0/25", "192.0.2.1",     "10.0.0.0/8",
                                     "10.0.0.1",  "[::]/0",       "[2001:db8::1]", "[fd00::/8]"};

static struct network_keys random_keys(void)
{
    struct network_keys keys = {.access = random_below(2) ? ACCESS_DENY : ACCESS_GATED,
                                .private_ranges = random_below(2)};

    for (size_t left = random_below(3); left > 0; left--)
        add(&keys.ports, PICK(ports));
    for (size_t left = random_below(3); left > 0; left--)
        add(&keys.loopback, PICK(ports));
    for (size_t left = random_below(7); left > 0; left--) {
        const char *star = random_below(2) ? "*." : "";
        const char *name = PICK(names);
        add(&keys.targets, format("%s%s:%s", star, name, PICK(ports)));
    }
    for (size_t left = random_below(4); left > 0; left--) {
        const char *range = PICK(ranges);
        add(&keys.addresses, format("%s:%s", range, PICK(ports)));
    }
    return keys;
}

static bool covers(const entry_list *entries, const char *text)
{
    LIST_EACH(entry, entries)
        if (entry->text[0] == '*' ? ends_with(text, entry->text + 1)
                                  : strcmp(text, entry->text) == 0)
            return true;
    return false;
}

static enum ruling model(const struct network_keys *keys, const struct place *place,
                         const struct destination *destination)
{
    const char *port = format("%u", destination->port);

    if (place->class == CLASS_METADATA || place->class == CLASS_RESERVED)
        return place->class == CLASS_METADATA ? RULING_METADATA : RULING_RESERVED;
    /* An address of the host's has to be listed by itself. */
    for (size_t i = 0; i < COUNT(ranges) && place->class != CLASS_LOOPBACK; i++)
        if (strstr(place->within, format(" %s ", ranges[i])) &&
            covers(&keys->addresses, format("%s:%s", ranges[i], port)) &&
            !(destination->own && strchr(ranges[i], '/')))
            return RULING_ALLOW;
    if (place->class == CLASS_LOOPBACK || destination->own)
        return covers(&keys->loopback, port) ? RULING_ALLOW : RULING_LOOPBACK;
    if (covers(&keys->ports, port) ||
        (destination->name && covers(&keys->targets, format("%s:%s", destination->name, port))))
        return place->class == CLASS_PUBLIC || keys->private_ranges ? RULING_ALLOW : RULING_PRIVATE;
    return RULING_UNLISTED;
}

static void agrees_with_model(void)
{
    const struct network_keys keys = random_keys();
    const struct network network = resolve(&keys);

    for (const struct place *place = places; place < places + COUNT(places); place++) {
        struct destination destination = {.address = address_of(place->text)};
        destination.name = random_below(3) ? PICK(names) : NULL;
        destination.own = random_below(4) == 0;
        destination.port = random_below(8) ? (uint16_t)strtol(PICK(ports), NULL, 10) : 0;
        const enum ruling ruling = network_decide(&network, &destination);
        const enum ruling expected = model(&keys, place, &destination);
        CHECK(ruling == expected, "%s port %u: %d, but the model says %d", place->text,
              destination.port, ruling, expected);
    }
}

static void decisions_follow_the_lists_and_the_classes(void **state)
{
    for_seeds(3000, agrees_with_model);
}

static void an_open_network_refuses_nothing(void **state)
{
    const struct network network = resolve(&(struct network_keys){.access = ACCESS_ALLOW});

    for (size_t i = 0; i < COUNT(places); i++) {
        const struct destination destination = {.address = address_of(places[i].text), .port = 1};
        assert_int_equal(network_decide(&network, &destination), RULING_ALLOW);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_have_their_classes),
        cmocka_unit_test(ipv4_written_as_ipv6_keeps_its_class),
        cmocka_unit_test(prefixes_have_one_spelling),
        cmocka_unit_test(a_wildcard_covers_only_the_names_below_it),
        cmocka_unit_test(decisions_follow_the_lists_and_the_classes),
        cmocka_unit_test(an_open_network_refuses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
