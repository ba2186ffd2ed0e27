#pragma once

#include "backends/linux/inside/stage.h"

/* For this thread and all that it starts: no capabilities, and no way to regain any. */
bool privileges_drop(struct stage *stage, struct error *error);
