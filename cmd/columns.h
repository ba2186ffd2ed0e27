/* Rows of feature, status and detail, aligned and wrapped to the stream's width. */
#pragma once

#include "cmd/text.h"

struct columns {
    FILE *stream;
    size_t width;
    size_t margin;
    size_t feature_width;
};

/* Widens the first column to hold this feature. */
void columns_fit(struct columns *columns, const char *feature);

void columns_print_heading(const struct columns *columns);
void columns_print_row(const struct columns *columns, const char *feature, enum colour colour,
                       const char *status, const char *detail);

/* A label and a wrapped value, as above a table. */
void columns_print_field(const struct columns *columns, enum colour colour, const char *label,
                         const char *value);
