/* Where a file system ignores letter case, another spelling may pass by a mount or the broker. */
#pragma once

#include "lib/path.h"

/* Whether the path, which need not exist, can be spelled in another way. */
bool letter_case_is_ignored(const struct location *at);
