#include "cmd/columns.h"

#include <string.h>

#include "lib/memory.h"

enum { STATUS_WIDTH = 10, LABEL_WIDTH = 13, GAP = 2, NARROWEST_DETAIL = 28 };

void columns_fit(struct columns *columns, const char *feature)
{
    if (strlen(feature) > columns->feature_width)
        columns->feature_width = strlen(feature);
}

static void print_cell(FILE *stream, enum colour colour, const char *text, size_t width)
{
    fprintf(stream, "%s%*s", text_paint(stream, colour, text), (int)(width - strlen(text)), "");
}

/* 0 if the stream is too narrow for three columns. */
static size_t detail_column(const struct columns *columns)
{
    const size_t column = columns->margin + columns->feature_width + GAP + STATUS_WIDTH + GAP;
    return column + NARROWEST_DETAIL <= columns->width ? column : 0;
}

void columns_print_heading(const struct columns *columns)
{
    const char *heading = format("%-*s%s", (int)columns->feature_width + GAP, "FEATURE",
                                 detail_column(columns) ? "STATUS      DETAIL" : "STATUS");

    fprintf(columns->stream, "%s\n", text_paint(columns->stream, COLOUR_BOLD, heading));
}

void columns_print_row(const struct columns *columns, const char *feature, enum colour colour,
                       const char *status, const char *detail)
{
    FILE *stream = columns->stream;
    size_t indent = detail_column(columns);

    fprintf(stream, "%*s", (int)columns->margin, "");
    print_cell(stream, colour == COLOUR_DIM ? colour : COLOUR_NONE, feature,
               columns->feature_width + GAP);
    print_cell(stream, colour, status, indent ? STATUS_WIDTH + GAP : strlen(status));
    if (!indent) {
        indent = columns->margin + GAP;
        fprintf(stream, "\n%*s", (int)indent, "");
    }
    text_wrap(stream, detail, indent, columns->width);
}

void columns_print_field(const struct columns *columns, enum colour colour, const char *label,
                         const char *value)
{
    print_cell(columns->stream, colour, label, LABEL_WIDTH);
    text_wrap(columns->stream, value, LABEL_WIDTH, columns->width);
}
