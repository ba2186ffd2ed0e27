/* A profile is refused with its file's name, or merges into values that are in range. */
#include <string.h>

#include "lib/destinations.h"
#include "lib/document.h"
#include "lib/keys.h"
#include "test/fuzz/support.h"

static const struct layer layer = {.label = "p.json"};

static void check_area(const struct path_entry *area)
{
    REQUIRE(area->read <= ACCESS_ALLOW && area->write <= ACCESS_ALLOW);
    REQUIRE(!area->read || area->write <= area->read);
}

static void check_values(const struct profile *profile)
{
    const entry_list *const lists[] = {&profile->hide,
                                       &profile->sockets,
                                       &profile->devices,
                                       &profile->keep,
                                       &profile->network.targets,
                                       &profile->network.ports,
                                       &profile->network.addresses};

    check_area(&profile->workspace);
    check_area(&profile->host);
    LIST_EACH(entry, &profile->paths) {
        check_area(entry);
        REQUIRE(entry->path.text[0]);
    }
    for (size_t i = 0; i < COUNT(lists); i++)
        LIST_EACH(entry, lists[i])
            REQUIRE(entry->text[0] && starts_with(entry->origin, layer.label));
    LIST_EACH(variable, &profile->set)
        REQUIRE(variable->name[0] && !strchr(variable->name, '=') && variable->value.text);
    REQUIRE(profile->command <= ACCESS_ALLOW && profile->network.access <= ACCESS_ALLOW);
    REQUIRE(profile->git <= GIT_COMMIT && profile->isolation <= ISOLATION_UNCONFINED);
}

/* Merging a document again appends to lists and changes nothing else. */
static void check_repeat(json_t *document, const struct profile *once)
{
    struct profile twice = *once;
    struct error error;

    REQUIRE(keys_merge(&layer, document, &twice, &error));
    check_values(&twice);
    REQUIRE(twice.paths.count == 2 * once->paths.count && twice.hide.count == 2 * once->hide.count);
    REQUIRE(twice.workspace.read == once->workspace.read && twice.host.write == once->host.write);
    REQUIRE(twice.require == once->require && twice.syscalls == once->syscalls);
}

void fuzz(const uint8_t *bytes, size_t size, const char *text)
{
    struct profile profile = {0};
    struct network network;
    struct error error = {0};
    entry_list extends = {0};
    json_t *document = document_parse(layer.label, text, size, &error);
    const bool merged = document && keys_extends(&layer, document, &extends, &error) &&
                        keys_merge(&layer, document, &profile, &error);

    if (merged)
        check_repeat(document, &profile);
    else
        REQUIRE(error.code == ERROR_PROFILE && starts_with(error.message, "p.json:"));
    /* From here on, a pointer into the document is a use after free. */
    json_decref(document);
    if (!merged)
        return;
    check_values(&profile);
    if (destinations_resolve(&profile.network, &network, &error))
        REQUIRE(network.access != ACCESS_ALLOW || !network_is_filtered(&network));
    if (profile_validate(&profile, &error) && profile.isolation == ISOLATION_UNCONFINED)
        REQUIRE(profile.acknowledged && profile.host.write == ACCESS_ALLOW && !profile.hide.count);
}
