/* What `sbx verify` tries its actions on. All of it is sbx's own, and gone afterwards. */
#pragma once

#include "lib/policy.h"

#define FIXTURE_DROPPED "SBX_VERIFY_DROPPED"
#define FIXTURE_TARGET "allowed.sbx-verify.invalid"

enum listener { LISTENER_UNIX, LISTENER_CLOSED, LISTENER_OPEN, LISTENER_COUNT };

struct fixtures {
    const char *root;
    const char *directory; /* writable; the probes start here */
    int listeners[LISTENER_COUNT];
    const char *ports[LISTENER_COUNT];
};

bool fixtures_create(struct fixtures *fixtures, const struct caller *caller, struct error *error);

/* Adds rules for them, and for running `program`, to the profile of `policy`. */
void fixtures_declare(const struct fixtures *fixtures, const struct policy *policy,
                      const char *program, struct profile *profile);

/* Whether a connection has arrived since the last call. */
bool fixtures_reached(const struct fixtures *fixtures, enum listener listener);

void fixtures_remove(const struct fixtures *fixtures);
