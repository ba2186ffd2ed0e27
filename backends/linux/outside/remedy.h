/* What a user can do about a mechanism that this host refuses. */
#pragma once

const char *remedy_for_landlock(int reason);
const char *remedy_for_namespaces(const char *failure);
