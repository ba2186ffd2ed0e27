/*
 * The broker answers the system calls that seccomp traps. The kernel's rules are the floor; the
 * broker only performs what the policy allows, on its own copy of the arguments and on files that
 * it holds open. It lets a call continue only where the floor would still decide it correctly, so
 * a command that races it, blinds it or outlives it gets less, never more.
 */
#pragma once

#include "backends/linux/inside/stage.h"

/* Starts its thread, which waits for the listener. */
bool broker_start(struct stage *stage, struct error *error);

/* In the child, once the filter is installed: hands the broker the listener, if there is one. */
void broker_attach(struct stage *stage);
