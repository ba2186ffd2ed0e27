#!/usr/bin/env bats
# Hosts that refuse a part of the sandbox. Each host is a function that runs its arguments.

load ../common

# As container runtimes' seccomp profiles do.
without_namespaces() {
    refuse ENOSYS clone3 -- refuse EPERM clone unshare -- "$@"
}

# As user.max_user_namespaces = 0 does.
without_namespace_quota() {
    refuse ENOSYS clone3 -- refuse ENOSPC clone unshare -- "$@"
}

# As Ubuntu's AppArmor policy does.
without_mounts() {
    refuse EACCES mount mount_setattr move_mount open_tree fsopen pivot_root -- "$@"
}

without_pivot_root() {
    refuse EPERM pivot_root -- "$@"
}

# As containers do. The kernel then refuses a new /proc, which would show what the mask covers.
with_masked_proc() {
    unshare -Urm sh -c 'mount --bind /dev/null /proc/uptime && exec "$@"' sh "$@"
}

without_backends() {
    without_namespaces refuse ENOSYS landlock_create_ruleset -- "$@"
}

# falls_back HOST WORD...: rung 2 is taken and confines, and the report says why in these words.
falls_back() {
    run -0 "$1" sbx explain --json
    equal "$(jq -r '"\(.backend) \(.level)"' <<<"$output")" "linux-rung2 degraded"
    contains "$(jq -r '.report[] | select(.feature == "backend").detail' <<<"$output")" "${@:2}"

    # shellcheck disable=SC2016 # the sandboxed shell expands it
    run -0 "$1" sbx run -- sh -c 'echo "$SBX_BACKEND" >>runs; ! echo changed >../outside/canary'
    contains "$output" "${@:2}"
    equal "$(<runs) $(<"$OUTSIDE/canary")" "linux-rung2 canary"
}

# never_starts HOST [FLAG...]: exits 122 from both commands.
never_starts() {
    run -122 "$1" sbx explain "${@:2}"
    run -122 "$1" sbx run "${@:2}" -- touch started
    [[ ! -e started ]]
}

@test "an unrestricted host gets rung 1" {
    needs "the host refuses namespaces" unshare -Urmpf --mount-proc true
    equal "$(sbx run -q -- printenv SBX_BACKEND)" linux-rung1
}

@test "falls back when creating namespaces is refused" {
    falls_back without_namespaces namespace
}

@test "falls back when no more namespaces are allowed" {
    falls_back without_namespace_quota namespace max_user_namespaces
}

@test "falls back when mounts are refused" {
    falls_back without_mounts mount
}

@test "falls back when only the last step of the mounts is refused" {
    falls_back without_pivot_root mount
}

@test "falls back when /proc is masked" {
    needs "the host refuses namespaces" with_masked_proc true
    falls_back with_masked_proc /proc
}

@test "does not fall back when a requirement would be lost" {
    local host
    for host in without_namespaces without_mounts; do
        never_starts "$host" --require process-boundary
        contains "$output" process-boundary
        never_starts "$host" --min-level full
        contains "$output" full
    done
}

@test "does not fall back from a backend that was asked for" {
    never_starts without_namespaces --backend linux-rung1
    contains "$output" namespace
}

@test "a host with no backend exits 122 and names the cause" {
    never_starts without_backends
    contains "$output" Landlock
    run -122 --separate-stderr without_backends sbx explain --json
    equal "$(jq -c '[.level, .guarantees["write-boundary"]]' <<<"$output")" '["none",false]'
}

@test "whichever step of confinement fails, the command is confined or never starts" {
    local backend call
    for backend in linux-rung1 linux-rung2; do
        for call in landlock_{create_ruleset,add_rule,restrict_self} seccomp prctl capset \
            mount_setattr move_mount umount2 close_range; do
            run refuse EPERM "$call" -- sbx run -q --backend "$backend" --read "$OUTSIDE" -- sh -c '
                exec 2>/dev/null
                echo started
                echo >>../outside/canary && echo wrote
                chmod 600 ../outside/canary && echo changed the mode
                unshare -U true && echo made a namespace
                grep "^CapEff:.*[1-9a-f]" /proc/self/status
                cat <&7' 7<"$OUTSIDE/canary"
            if [[ $output == started* ]]; then
                equal "$backend, $call: $output" "$backend, $call: started"
            else
                ((status == 122 || status == 125)) || fail "$backend, $call: $status" "$output"
            fi
        done
    done
}
