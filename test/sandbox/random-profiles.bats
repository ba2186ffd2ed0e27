#!/usr/bin/env bats
# The kernel agrees with the decision function, for random trees and profiles.
# A failure names its seed. To repeat it or to search further, change these two numbers.

load ../common

FIRST_SEED=1
SEEDS=25
ACTIONS="read list write chmod create mkdir rename unlink rmdir"

@test "every probe of a random tree succeeds unconfined" {
    run -0 random-profiles "$FIRST_SEED" 3
    equal "$output" "allowed: $ACTIONS"$'\n'"refused:"
}

@test "random profiles allow and refuse what the decision function says" {
    run -0 random-profiles "$FIRST_SEED" "$SEEDS" \
        sbx run -q --backend "$BACKEND" --read "$BIN" --chdir "$BIN"
    equal "$output" "allowed: $ACTIONS"$'\n'"refused: $ACTIONS"
}
