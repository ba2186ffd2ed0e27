#include "cmd/table.h"

#include <string.h>

#include "cmd/text.h"

enum { STATUS_WIDTH = 10, LABEL_WIDTH = 13, GAP = 2, NARROWEST_DETAIL = 28 };

struct layout {
    FILE *stream;
    size_t columns;
    size_t feature_width;
};

static const enum colour status_colours[] = {
    [STATUS_ENFORCED] = COLOUR_GREEN, [STATUS_NARROWED] = COLOUR_YELLOW,
    [STATUS_WIDENED] = COLOUR_YELLOW, [STATUS_UNENFORCED] = COLOUR_RED,
    [STATUS_VACUOUS] = COLOUR_DIM,
};

static struct layout layout_for(FILE *stream, const struct report *report)
{
    struct layout layout = {stream, text_columns(stream), 0};

    LIST_EACH(row, &report->rows)
        if (strlen(row->feature) > layout.feature_width)
            layout.feature_width = strlen(row->feature);
    return layout;
}

static void print_cell(FILE *stream, enum colour colour, const char *text, size_t width)
{
    fprintf(stream, "%s%*s", text_paint(stream, colour, text), (int)(width - strlen(text)), "");
}

static size_t detail_column(const struct layout *layout, size_t margin)
{
    const size_t column = margin + layout->feature_width + GAP + STATUS_WIDTH + GAP;
    return column + NARROWEST_DETAIL <= layout->columns ? column : 0;
}

static void print_row(const struct layout *layout, const struct row *row, size_t margin)
{
    const char *status = status_names.items[row->status];
    size_t indent = detail_column(layout, margin);

    fprintf(layout->stream, "%*s", (int)margin, "");
    print_cell(layout->stream, row->status == STATUS_VACUOUS ? COLOUR_DIM : COLOUR_NONE,
               row->feature, layout->feature_width + GAP);
    print_cell(layout->stream, status_colours[row->status], status,
               indent ? STATUS_WIDTH + GAP : strlen(status));
    if (!indent) {
        /* Too narrow for three columns: the detail goes beneath. */
        indent = margin + GAP;
        fprintf(layout->stream, "\n%*s", (int)indent, "");
    }
    text_wrap(layout->stream, row->detail, indent, layout->columns);
}

static void print_field(const struct layout *layout, enum colour colour, const char *label,
                        const char *value)
{
    print_cell(layout->stream, colour, label, LABEL_WIDTH);
    text_wrap(layout->stream, value, LABEL_WIDTH, layout->columns);
}

static const char *list_guarantees(unsigned mask)
{
    const string_list names = guarantee_list(mask);
    return names.count ? names_join(&names, GUARANTEE_COUNT) : "none";
}

void table_print(FILE *stream, const struct executor *executor)
{
    const struct report *report = &executor->report;
    const struct policy *policy = executor->policy;
    const struct layout layout = layout_for(stream, report);
    const unsigned missing = executor_missing(executor);

    print_field(&layout, COLOUR_BOLD, "Profile", names_join(&policy->profile->names, 8));
    print_field(&layout, COLOUR_BOLD, "Workspace", policy->workspace);
    print_field(&layout, COLOUR_BOLD, "Backend", report->backend ? report->backend : "none");
    print_field(&layout, COLOUR_BOLD, "Level", level_names.items[report->level]);
    print_field(&layout, COLOUR_BOLD, "Guarantees", list_guarantees(report_guarantees(report)));
    print_field(&layout, COLOUR_BOLD, "Required", list_guarantees(policy->required));
    if (missing)
        print_field(&layout, COLOUR_RED, "Missing", list_guarantees(missing));
    print_field(&layout, COLOUR_BOLD, "Fingerprint", policy_fingerprint(policy));

    const char *heading = format("%-*s%s", (int)layout.feature_width + GAP, "FEATURE",
                                 detail_column(&layout, 0) ? "STATUS      DETAIL" : "STATUS");
    fprintf(stream, "\n%s\n", text_paint(stream, COLOUR_BOLD, heading));
    for (size_t i = 0; i < report->rows.count; i++) {
        if (i == GUARANTEE_COUNT)
            fputc('\n', stream);
        print_row(&layout, &report->rows.items[i], 0);
    }
}

void table_print_summary(FILE *stream, const struct executor *executor)
{
    const struct report *report = &executor->report;
    const struct layout layout = layout_for(stream, report);
    const char *headline =
        format("%s, level %s: %s", report->backend, level_names.items[report->level],
               list_guarantees(report_guarantees(report)));

    fprintf(stream, "%s ", text_paint(stream, COLOUR_BOLD, "sbx:"));
    text_wrap(stream, headline, strlen("sbx: "), layout.columns);
    LIST_EACH(row, &report->rows)
        if (row->status != STATUS_ENFORCED && row->status != STATUS_VACUOUS)
            print_row(&layout, row, GAP);
}

/* Not wrapped, so that a flag can be copied whole. */
void table_print_denials(FILE *stream, const struct denials *denials)
{
    const char *name = text_paint(stream, COLOUR_YELLOW, "sbx:");

    for (size_t i = 0; i < denials->count; i++)
        fprintf(stream, "%s %s: %s\n", name, text_escape(denials->items[i].what),
                text_escape(denials->items[i].why));
    if (denials->incomplete)
        fprintf(stream, "%s and more; only the first %d are listed\n", name, MOST_DENIALS);
    fflush(stream);
}
