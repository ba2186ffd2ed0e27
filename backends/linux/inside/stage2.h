/* Stage 2: sbx re-executed, with no environment and no profile, only a plan. */
#pragma once

/* `channel` is the number of the descriptor that leads to the supervisor. */
_Noreturn void stage2_main(const char *channel);
