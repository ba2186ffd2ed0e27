#include "cmd/checks.h"

#include "cmd/columns.h"
#include "cmd/json.h"

void checks_print(const check_list *checks)
{
    struct columns columns = {.stream = stdout, .width = text_columns(stdout)};

    LIST_EACH(check, checks)
        columns_fit(&columns, check->feature);
    columns_print_heading(&columns);
    LIST_EACH(check, checks)
        columns_print_row(&columns, check->feature, check->good ? COLOUR_GREEN : COLOUR_RED,
                          check->status, check->detail);
}

json_t *checks_json(const check_list *checks)
{
    json_t *rows = json_array();

    LIST_EACH(check, checks)
        json_array_append_new(rows, json_row(check->feature, check->status, check->detail));
    return rows;
}
