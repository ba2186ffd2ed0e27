/* What the unit tests share: seeded choices, a scratch directory and profiles from text. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/policy.h"

/* Tries the property on `count` seeds, from $SEED or else 1. A failure names its seed. */
void for_seeds(unsigned count, void (*property)(void));

#define CHECK(condition, ...) ((condition) ? (void)0 : fail_with(format(__VA_ARGS__)))
_Noreturn void fail_with(const char *message);
void assert_contains(const char *text, const char *part);

size_t random_below(size_t limit);
#define PICK(array) ((array)[random_below(COUNT(array))])

/* Between `least` and `most` of the parts, one after another. */
const char *random_text(const char *const *parts, size_t count, size_t least, size_t most);

/* "/" or up to `depth` names that byte order would sort between a directory and its entries. */
const char *random_path(size_t depth);

/* Valid claims on random paths, with ties and nesting. */
claim_list random_claims(void);

/* The scratch directory is the caller's working directory; its home is "home" in there. */
extern struct caller caller;
int scratch_enter(void **state);
int scratch_leave(void **state);
void scratch_empty(void);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

const char *in_scratch(const char *name);
void make_directory(const char *name);
void make_link(const char *name, const char *target);
void make_file(const char *name, const char *bytes, size_t size);

/* In these, JSON is written with ' for ". */
const char *requote(const char *json);
void make_profile(const char *name, const char *json);
const struct profile *profile_of(const char *json);
const struct policy *policy_of(const char *json);
/* The message of a profile that must not load or resolve. */
const char *refusal_of(const char *json);
