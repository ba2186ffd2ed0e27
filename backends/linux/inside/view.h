/* Rung 1's file system: a new root that holds only what the rules allow. */
#pragma once

#include "backends/linux/plan.h"

/* What covers an unreadable path: mode 000, so that it fails to open and never reads as empty. */
#define VIEW_MASK_FILE "mask-file"
#define VIEW_MASK_DIRECTORY "mask-directory"

/*
 * Each rule becomes a mount of one of three kinds: a copy of the host's tree, a private directory,
 * or a *frame*: an empty tmpfs that only holds mount points and ends up read-only.
 */
struct view {
    const struct plan *plan;
    const rule_list *rules;
    int root;
    int basement; /* a tmpfs hidden under /proc: private directories, masks and pins */
    LIST(struct frame {
        int fd;
        bool listable;
    })
    frames;
};

/* Makes the root and the basement. Only `plan` needs to be set. */
bool view_begin(struct view *view, struct error *error);

/* Mounts every rule but the masks, which the guard adds, and enters the view. */
bool view_enter(struct view *view, struct error *error);

/* The old root still lies on top of the new one, where only ".." would find it. */
bool view_drop_host(struct error *error);

/* Whether the view leaves this carve-out to a mask. */
bool view_needs_mask(const rule_list *rules, const struct rule *rule);
