/* The report for programs. */
#pragma once

#include <jansson.h>

#include "lib/executor.h"

/* `executor` is NULL if the profile never compiled; `error` is NULL on success. */
json_t *json_report(const struct executor *executor, const struct error *error);

json_t *json_row(const char *feature, const char *status, const char *detail);

/* Prints the object on stdout and releases it. */
void json_print(json_t *object);
