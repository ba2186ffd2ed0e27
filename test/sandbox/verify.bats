#!/usr/bin/env bats
# `sbx verify` on a sound host. knock-out.bats has the unsound ones.

load ../common
load ../cgroups

# confirms [FLAG...]: each claimed guarantee, and no other, is tried both ways and holds.
# A closed network has no address to allow.
confirms() {
    run -0 sbx verify --json --backend "$BACKEND" "$@"
    equal "$(jq -c '[.checks[].status] | unique' <<<"$output")" '["held"]'
    equal "$(jq -c '[.checks[] | [.feature, (.detail | split(":")[0])]] | unique' <<<"$output")" \
        "$(report "$@" | jq -c '[.guarantees | to_entries[] | select(.value) |
            [.key, "allowed"], [.key, "refused"]] - [["address-network", "allowed"]] | sort')"
}

@test "every claim of the default profile is tried, and nothing is left behind" {
    confirms
    equal "$(find "$TMPDIR" "$HOME" "$WS" -mindepth 1 ! -path "$TMPDIR/sbx-$EUID")" ""
}

@test "closed and wide profiles are confirmed" {
    local json
    for json in '{}' '{"network": "allow", "host": {"read": "allow"}}' \
        '{"host": {"read": "allow", "write": "allow"}}'; do
        profile "$json"
        confirms "$PROFILE"
    done
}

@test "the table names each check, and -q prints nothing" {
    run -0 sbx verify --backend "$BACKEND"
    contains "$output" write-boundary "refused: read a file outside" "checks held on $BACKEND"
    run -0 sbx verify -q --backend "$BACKEND"
    equal "$output" ""
}

@test "limits are tried where they are claimed, and leave no cgroup" {
    local flags=(--memory 1G --pids 100 --cpus 1) pid
    if ! can_make_cgroups; then
        run -122 sbx verify --backend "$BACKEND" "${flags[@]}"
        names_remedy "$output"
        return
    fi
    confirms "${flags[@]}"
    contains "$output" "refused: use 64M" "refused: be 5 processes" "refused: use half a processor"
    sbx verify -q --backend "$BACKEND" --pids 100 3>&- &
    pid=$!
    wait "$pid"
    no_cgroups_of "$pid"
}

@test "a filtered network is tried with no network but loopback" {
    run unshare -Urn sh -c 'ip link set lo up && exec "$@"' sh \
        sbx verify --backend "$BACKEND" --target ok.test:443 --loopback 7000
    if on_rung1; then
        equal "$status" 0
        contains "$output" "allowed: reach a listed port" "refused: ask about another name"
    else
        equal "$status" 122
    fi
}

@test "a missing guarantee or a bad profile is a refusal, not a failed check" {
    run -122 --separate-stderr sbx verify --json --backend "$BACKEND" --require resource-limits
    equal "$(jq -c '[.checks, .missing]' <<<"$output")" '[[],["resource-limits"]]'
    run -123 sbx verify --backend "$BACKEND" ./absent.json
}
