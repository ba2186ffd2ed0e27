#!/usr/bin/env bats
# Hosts that really refuse rung 1. test/host/fallback.bats only imitates them.

load ../common
load guest

@test "sbx falls back to rung 2, and names this host's remedy" {
    run ! unshare -Urmpf --mount-proc true
    case $GUEST_HOST in
    no_userns) takes_rung2 namespace kernel.unprivileged_userns_clone=1 ;;
    no_userns_quota) takes_rung2 namespace user.max_user_namespaces ;;
    masked_proc | crun) takes_rung2 /proc unmask ;;
    *) fail "no remedy is known for $GUEST_HOST" ;;
    esac
}
