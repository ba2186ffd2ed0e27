# Fixtures and assertions for every bats suite. test/run sets BIN, BACKEND and CAP_LANDLOCK_ABI.
# shellcheck disable=SC2154 # bats' `run` sets status, output and stderr

bats_require_minimum_version 1.5.0

# A workspace (the working directory), a fake home and an outside directory with a canary.
make_fixtures() {
    ROOT=$(realpath "$BATS_TEST_TMPDIR")
    WS=$ROOT/ws OUTSIDE=$ROOT/outside
    export HOME=$ROOT/home TMPDIR=$ROOT/tmp
    mkdir "$WS" "$OUTSIDE" "$HOME" "$TMPDIR"
    echo canary >"$OUTSIDE/canary"
    [[ -z $CAP_LANDLOCK_ABI ]] || export LD_PRELOAD=$BIN/old-landlock.so CAP_LANDLOCK_ABI
    cd "$WS" || return
}

setup() {
    make_fixtures
}

# profile JSON: saves a profile outside the workspace, as $PROFILE.
profile() {
    PROFILE=$ROOT/profile.json
    printf '%s\n' "$1" >"$PROFILE"
}

# box [FLAG...] -- COMMAND...: runs quietly on the rung under test, with the fixture programs.
box() {
    sbx run -q --backend "$BACKEND" --read "$BIN" "$@"
}

# report [FLAG...]: `explain --json` on the rung under test.
report() {
    sbx explain --json --backend "$BACKEND" "$@"
}

# row FEATURE [FLAG...]: each such row of the report, as "status: detail".
row() {
    report "${@:2}" |
        jq -r --arg feature "$1" '.report[] | select(.feature == $feature) | "\(.status): \(.detail)"'
}

on_rung1() {
    [[ $BACKEND == linux-rung1 ]]
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] || fail "expected: $2" "actual:   $1"
}

# contains TEXT PART...
contains() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || fail "expected to find: $part" "in: $1" || return
    done
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"
}

# denied [FLAG...] -- SCRIPT [ARG...]: the shell script starts in the sandbox, and fails.
# The caller then checks the fixture, and runs the same script unconfined as the control.
denied() {
    local flags=()
    while [[ $1 != -- ]]; do
        flags+=("$1")
        shift
    done
    run box "${flags[@]}" -- sh -c "echo started; $2" sh "${@:3}"
    equal "${lines[0]}" started
    ((status != 0 && (status < 121 || status == 126 || status > 127))) ||
        fail "expected a denial, got status $status" "$output"
}

# eventually COMMAND...: retries for up to ten seconds.
eventually() {
    local try
    for ((try = 0; try < 500; try++)); do
        ! "$@" || return 0
        sleep 0.02
    done
    fail "never became true: $*"
}

# needs REASON COMMAND...: skips where the host lacks something. CI's host lacks nothing.
needs() {
    ! "${@:2}" >/dev/null 2>&1 || return 0
    [[ -z $CI ]] || fail "CI cannot skip: $1" || return
    skip "$1"
}
