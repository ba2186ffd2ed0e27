/*
 * The relay between the caller's terminal and the command's private pty.
 *
 * The private pty is in EXTPROC mode: it neither edits nor echoes, and it reports each change of
 * its modes, which the relay copies to the real terminal. So the real one does the editing and
 * raises Ctrl-C for the whole pipeline, and stays untouched unless the command asks.
 */
#pragma once

#include <poll.h>

#include "backends/linux/plan.h"

enum { TERMINAL_EVENTS = 2 };

struct terminal;

/* NULL with errno set on failure. */
struct terminal *terminal_open(const struct plan *plan, int master);

/* Fills in what to poll, and returns the timeout. */
int terminal_watch(const struct terminal *terminal, struct pollfd events[static TERMINAL_EVENTS]);

/* False if the command changed the modes from the background, and so must stop. */
bool terminal_relay(struct terminal *terminal, const struct pollfd events[static TERMINAL_EVENTS]);

/* Hands the terminal back as it was, for a stop; then takes up its size and modes again. */
void terminal_suspend(struct terminal *terminal);
void terminal_resume(struct terminal *terminal);

void terminal_close(struct terminal *terminal);
