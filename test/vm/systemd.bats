#!/usr/bin/env bats
# A login session under systemd, with a user manager.

load ../common

@test "the session's own cgroup is closed, and the user manager grants a scope with limits" {
    local group
    group=$(cut -d: -f3 /proc/self/cgroup)
    contains "$group" /session-
    [[ ! -w /sys/fs/cgroup$group ]]
    # shellcheck disable=SC2016 # the inner shell expands it
    run -0 systemd-run -q --user --scope -p TasksMax=7 \
        sh -c 'cat "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/pids.max"'
    equal "$output" 7
}

@test "the command cannot have the user manager run something outside" {
    local script="XDG_RUNTIME_DIR=$XDG_RUNTIME_DIR systemd-run -q --user --wait touch $OUTSIDE/made"
    profile '{"host": {"read": "allow"}}'
    denied -p "$PROFILE" -- "$script"
    [[ ! -e $OUTSIDE/made ]]
    sh -c "$script"
    [[ -e $OUTSIDE/made ]]
}

@test "limits get a transient scope, which is gone afterwards" {
    run -137 box --memory 32M --pids 16 --result "$ROOT/result" -- sh -c 'cat /proc/self/cgroup; exec tail /dev/zero'
    contains "$output" "/user@$(id -u).service/" /sbx-
    equal "$(jq -r '"\(.outcome) \(.guarantees["resource-limits"])"' "$ROOT/result")" "memory-limit true"
    eventually no_scopes
}

no_scopes() {
    [[ -z $(find /sys/fs/cgroup -name 'sbx-*') ]]
}

@test "a scope is no way out of the caller's own limit" {
    run -122 systemd-run -q --user --scope -p MemoryMax=200M \
        sh -c "sbx run --backend $BACKEND --memory 1G -- true; exit \$?"
    contains "$output" escape memory.max
    run -0 systemd-run -q --user --scope -p MemoryMax=200M -p Delegate=yes \
        sbx run -q --backend "$BACKEND" --memory 1G -- cat /proc/self/cgroup
    contains "$output" .scope/sbx-run-
}
