/* What the fuzz targets share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines it. The input is also text: a NUL follows it. */
void fuzz(const uint8_t *bytes, size_t size, const char *text);

#define REQUIRE(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))
_Noreturn void broken(const char *file, int line, const char *condition);

/* Says independently of the product what host_name_canonical() may return. */
bool is_canonical(const char *name);
