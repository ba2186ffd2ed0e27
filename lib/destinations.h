/* Reading the "network" key's lists into a policy. */
#pragma once

#include "lib/network.h"
#include "lib/profile.h"

bool destinations_resolve(const struct network_keys *keys, struct network *network,
                          struct error *error);

/* Its lines for the fingerprint. They hold no credentials. */
string_list destinations_describe(const struct network *network);
