#include "lib/report.h"

static const char *const statuses[] = {
    [STATUS_ENFORCED] = "enforced", [STATUS_NARROWED] = "narrowed",
    [STATUS_WIDENED] = "widened",   [STATUS_UNENFORCED] = "unenforced",
    [STATUS_VACUOUS] = "vacuous",
};

static const char *const lifetimes[] = {
    [LIFETIME_NONE] = "none",
    [LIFETIME_BEST_EFFORT] = "best-effort",
    [LIFETIME_ENFORCED] = "enforced",
};

static const char *const left_open[GUARANTEE_COUNT] = {
    [GUARANTEE_PROCESS] = "the profile is unconfined",
    [GUARANTEE_WRITE] = "the profile allows writing everywhere",
    [GUARANTEE_READ] = "the profile allows reading everywhere",
    [GUARANTEE_NETWORK] = "the profile allows the host's whole network",
    [GUARANTEE_ADDRESS] = "the profile allows every address",
    [GUARANTEE_LIMITS] = "the profile sets no limit on memory, pids or cpus",
    [GUARANTEE_TARGET] = "the profile names no targets",
};

const struct names status_names = {"status", statuses, COUNT(statuses)};
const struct names lifetime_names = {"lifetime", lifetimes, COUNT(lifetimes)};

void report_init(struct report *report, unsigned asked)
{
    *report = (struct report){0};
    for (size_t i = 0; i < GUARANTEE_COUNT; i++) {
        const char *name = guarantee_names.items[i];
        LIST_ADD(&report->rows, asked & BIT(i)
                                    ? (struct row){name, STATUS_UNENFORCED, "nothing enforces it"}
                                    : (struct row){name, STATUS_VACUOUS, left_open[i]});
    }
}

static void settle(struct row *row, enum status status, const char *detail)
{
    if (row->status != STATUS_VACUOUS)
        *row = (struct row){row->feature, status, detail};
}

void report_claim(struct report *report, enum guarantee guarantee, const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    settle(&report->rows.items[guarantee], STATUS_ENFORCED, vformat(pattern, args));
    va_end(args);
}

void report_disclaim(struct report *report, enum guarantee guarantee, const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);
    settle(&report->rows.items[guarantee], STATUS_UNENFORCED, vformat(pattern, args));
    va_end(args);
}

void report_add(struct report *report, const char *feature, enum status status, const char *pattern,
                ...)
{
    va_list args;

    va_start(args, pattern);
    LIST_ADD(&report->rows, (struct row){feature, status, vformat(pattern, args)});
    va_end(args);
}

unsigned report_guarantees(const struct report *report)
{
    unsigned mask = 0;

    for (size_t i = 0; i < GUARANTEE_COUNT; i++)
        if (report->rows.items[i].status == STATUS_ENFORCED)
            mask |= BIT(i);
    return mask;
}
