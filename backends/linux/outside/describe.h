/* The report of a Linux rung, written from what stage 2 says it installed. */
#pragma once

#include "backends/linux/outside/supervise.h"

/* `installed` holds bits of enum mechanism. */
void describe(struct executor *executor, const struct sandbox *sandbox, unsigned installed);
