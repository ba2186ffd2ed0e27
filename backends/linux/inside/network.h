#pragma once

#include "backends/linux/inside/stage.h"

/* Gives this thread its own IPC namespace and, unless the network is allowed, its own network. */
bool network_isolate(struct stage *stage, struct error *error);

/* Answers one request on stage->factory. False once it has closed. */
bool network_make_socket(const struct stage *stage);
