/* What an executor can claim: a level, and eight guarantees. */
#pragma once

#include "lib/names.h"

enum level { LEVEL_NONE, LEVEL_DEGRADED, LEVEL_FULL };

/* The order is public: guarantee N is bit 1 << N of `guarantee_bits`. */
enum guarantee {
    GUARANTEE_PROCESS,
    GUARANTEE_WRITE,
    GUARANTEE_READ,
    GUARANTEE_ENV,
    GUARANTEE_NETWORK,
    GUARANTEE_ADDRESS,
    GUARANTEE_LIMITS,
    GUARANTEE_TARGET,
    GUARANTEE_COUNT,
};

#define BIT(index) (1U << (index))

extern const struct names level_names;
extern const struct names guarantee_names;

/* Also takes the spellings ReadBoundary, GuaranteeReadBoundary and read_boundary. */
bool guarantee_parse(const char *text, const char *place, unsigned *mask, struct error *error);

string_list guarantee_list(unsigned mask);
