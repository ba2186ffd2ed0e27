/* A profile's bytes as a JSON object, with syntax errors in a person's words. */
#pragma once

#include <jansson.h>

#include "lib/error.h"

/* A new reference, or NULL. `text` ends with a NUL. */
json_t *document_parse(const char *label, const char *text, size_t size, struct error *error);
