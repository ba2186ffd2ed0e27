/* What an executor achieved on this host. */
#pragma once

#include "lib/guarantee.h"

enum status { STATUS_ENFORCED, STATUS_NARROWED, STATUS_WIDENED, STATUS_UNENFORCED, STATUS_VACUOUS };
enum lifetime { LIFETIME_NONE, LIFETIME_BEST_EFFORT, LIFETIME_ENFORCED };

struct row {
    const char *feature;
    enum status status;
    const char *detail;
};

struct report {
    const char *backend; /* NULL if this host has none */
    enum level level;
    enum lifetime lifetime;
    /* The first rows are the guarantees, by index. One is true only while its row is enforced. */
    LIST(struct row) rows;
};

extern const struct names status_names;
extern const struct names lifetime_names;

/* No guarantee holds yet: those in `asked` are unenforced, the rest vacuous. */
void report_init(struct report *report, unsigned asked);

/* Call only once the mechanism is installed. On an axis that is open, it changes nothing. */
void report_claim(struct report *report, enum guarantee guarantee, const char *pattern, ...)
    PRINTF(3, 4);

/* Says why a guarantee does not hold. On an axis that is open, it changes nothing. */
void report_disclaim(struct report *report, enum guarantee guarantee, const char *pattern, ...)
    PRINTF(3, 4);

void report_add(struct report *report, const char *feature, enum status status, const char *pattern,
                ...) PRINTF(4, 5);

unsigned report_guarantees(const struct report *report);
