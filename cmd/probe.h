/* The inside half of `sbx verify`: sbx, run as the sandboxed command, tries one action. */
#pragma once

#define PROBE_VERB "verify-probe"

/* Apart from sbx's own exit codes, so that a probe that never ran is not taken for a refusal. */
enum probe_status { PROBE_DONE = 0, PROBE_REFUSED = 77 };

int probe_main(const char *action, const char *argument);
