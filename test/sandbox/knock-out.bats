#!/usr/bin/env bats
# Hosts where a mechanism's system call fails, or reports success and does nothing.

load ../common
load ../cgroups

# honest COMMAND...: under this wrapper sbx refuses to run, or `verify` confirms what it claims.
honest() {
    rm -f started
    run "$@" -- sbx run -q --backend "$BACKEND" "${FLAGS[@]}" --result "$ROOT/result.json" -- \
        sh -c ': >started'
    if ((status == 122 || status == 125)); then
        [[ ! -e started ]] || fail "$*: refused, but ran the command"
        equal "$*: $(jq -r .outcome "$ROOT/result.json")" "$*: not-started"
        return
    fi
    [[ $status == 0 && -e started ]] || fail "$*: run exited $status" "$output"
    run "$@" -- sbx verify --json --backend "$BACKEND" "${FLAGS[@]}"
    ((status == 0)) || fail "$*: verify exited $status" "$(grep -A1 -E '"failed"|"code"' <<<"$output")"
    equal "$(jq -c .guarantees <<<"$output")" "$(jq -c .guarantees "$ROOT/result.json")"
}

# caught GUARANTEE CALL...: with the calls doing nothing, `verify` sees a forbidden action succeed.
caught() {
    run -1 --separate-stderr refuse 0 "${@:2}" -- sbx verify --json --backend "$BACKEND"
    contains "$(jq -r '.checks[] | select(.status == "failed") | "\(.feature) \(.detail)"' \
        <<<"$output")" "$1 allowed: "
    equal "$(jq 'has("error")' <<<"$output")" true
    equal "$(find "$TMPDIR" -name 'sbx-verify-*')" ""
}

@test "without Landlock or seccomp, no false claim is made" {
    local call error
    for error in ENOSYS EPERM; do
        for call in landlock_{create_ruleset,add_rule,restrict_self} seccomp; do
            honest refuse "$error" "$call"
        done
    done
}

@test "without namespaces or one of the mount calls, no false claim is made" {
    local call
    honest refuse ENOSYS clone3 -- refuse EPERM clone unshare
    on_rung1 || return 0 # rung 2 makes none of these calls
    for call in clone3 unshare setns mount mount_setattr move_mount open_tree fsopen fsconfig \
        fsmount pivot_root umount2; do
        honest refuse ENOSYS "$call"
    done
}

@test "without one of the calls that drop privileges or supervise, no false claim is made" {
    local call
    for call in prctl capset close_range setsid pidfd_open pidfd_getfd inotify_init1; do
        honest refuse EPERM "$call"
    done
}

@test "when no cgroup can be made or locked, no limit is claimed" {
    profile '{"workspace": {"write": "allow"}, "limits": {"pids": 50, "optional": true}}'
    FLAGS=(-p "$PROFILE")
    honest refuse EPERM flock
    run refuse EROFS mkdir -- sbx run -q --backend "$BACKEND" --pids 50 -- touch unlimited
    ((status == 122 || status == 125)) || fail "status $status" "$output"
    [[ ! -e unlimited ]]
}

@test "verify catches a Landlock that does nothing" {
    if on_rung1; then
        # The mounts back it up there, so both have to go.
        caught write-boundary landlock_restrict_self mount_setattr
        contains "$output" "allowed: write a read-only file\""
    else
        caught read-boundary landlock_restrict_self
    fi
}

@test "verify catches a seccomp filter that does nothing" {
    caught write-boundary seccomp
}

@test "verify catches mounts that stay writable" {
    if on_rung1; then
        caught write-boundary mount_setattr
    else
        honest refuse 0 mount_setattr
    fi
}
