#!/usr/bin/env bats
# `sbx doctor` on this host, and on hosts that refuse a part of the sandbox.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load ../common
load ../cgroups

without_namespaces() {
    refuse ENOSYS clone3 -- refuse ENOSPC clone unshare -- "$@"
}

# check FEATURE: that row of the last output, as "status: detail".
check() {
    jq -r --arg feature "$1" '.checks[] | select(.feature == $feature) | "\(.status): \(.detail)"' \
        <<<"$output"
}

@test "it names the system and the backend that a run gets, and leaves nothing behind" {
    run -0 sbx doctor --json
    equal "$(jq -r '"\(.schema) \(.system)"' <<<"$output")" "1 $(uname -sr) on $(uname -m)"
    equal "$(jq -r .backend <<<"$output")" "$(sbx run -q -- printenv SBX_BACKEND)"
    contains "$(check linux-rung2)" "works: level degraded" write-boundary
    equal "$(find "$TMPDIR" "$HOME" "$WS" -mindepth 1 ! -path "$TMPDIR/sbx-$EUID")" ""
}

@test "the table has the rows of the JSON" {
    local rows feature state
    rows=$(sbx doctor --json | jq -er '.checks[] | "\(.feature) \(.status)"')
    contains "$rows" linux-rung1 linux-rung2 targets memory pids cpus
    run -0 sbx doctor
    contains "${lines[0]}" "$(uname -r)" "sbx uses linux-rung"
    while read -r feature state; do
        grep -Eq "^ *$feature +$state " <<<"$output" || fail "no row for $feature $state"
    done <<<"$rows"
}

@test "each limit works, or comes with a remedy" {
    local limit
    run -0 sbx doctor --json
    for limit in memory pids cpus; do
        if can_make_cgroups; then
            contains "$(check "$limit")" "works: "
        else
            contains "$(check "$limit")" "missing: "
            names_remedy "$(check "$limit")"
        fi
    done
}

@test "without namespaces it exits 0, names rung 2 and gives the remedy" {
    run -0 without_namespaces sbx doctor --json
    equal "$(jq -r .backend <<<"$output")" linux-rung2
    contains "$(check linux-rung1)" "missing: " max_user_namespaces
    contains "$(check targets)" "missing: "
}

@test "without any backend it exits 122 and gives each cause" {
    local host=(without_namespaces refuse ENOSYS landlock_create_ruleset --)
    run -122 --separate-stderr "${host[@]}" sbx doctor --json
    equal "$(jq -c '[.backend, has("error")]' <<<"$output")" '[null,true]'
    contains "$(check linux-rung1)" "missing: "
    contains "$(check linux-rung2)" "missing: " Landlock
    run -122 "${host[@]}" sbx doctor
    contains "$output" "no backend" Landlock
}

@test "it takes no profile and no policy flag" {
    local word
    for word in default --pids=9 --bogus; do
        run -123 --separate-stderr sbx doctor "$word"
        equal "$output" ""
        contains "$stderr" "${word%=*}"
    done
}

@test "a usage error is JSON too under --json" {
    run -123 --separate-stderr sbx doctor --bogus --json
    contains "$(jq -r .error.message <<<"$output")" --bogus
}
