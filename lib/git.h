/* The "git" key: finding the workspace's repository, and what of it stays read-only. */
#pragma once

#include "lib/policy.h"

bool git_declare(struct policy *policy, struct error *error);
