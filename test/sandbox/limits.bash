# For suites that run commands into their limits.
# shellcheck disable=SC2034,SC2154 # shared with the suites; bats' `run` sets output

setup() {
    make_fixtures
    RECORD=$ROOT/result.json
}

# limits MEMBERS: a profile with a writable workspace and these limits, as $PROFILE.
limits() {
    profile "{\"workspace\": {\"write\": \"allow\"}, \"limits\": {$1}}"
}

# refused_with_remedy FLAG...: what a user without cgroups gets instead of the limit.
refused_with_remedy() {
    run -122 box "$@" -- touch started
    contains "$output" resource-limits
    names_remedy "$output"
    [[ ! -e started ]]
}

# recorded STATUS [FLAG...] -- COMMAND...: runs with the result in $RECORD.
recorded() {
    run "-$1" box --result "$RECORD" "${@:2}"
}

# ended OUTCOME EXIT_CODE SIGNAL
ended() {
    equal "$(jq -r '"\(.outcome) \(.exit_code) \(.signal)"' "$RECORD")" "$*"
}

# record_has CONDITION
record_has() {
    jq -e "$1" "$RECORD" >/dev/null || fail "expected: $1" "in: $(jq -c 'del(.report)' "$RECORD")"
}

# Commands. Each takes one number: mebibytes, seconds of processor time, and most children.
TOUCH=(python3 -ISc 'import sys; print("started", flush=True); b"x" * (int(sys.argv[1]) << 20)')
BURN=(python3 -ISc 'import sys, time
while time.process_time() < float(sys.argv[1]): pass')
FORK=(python3 -ISc 'import os, signal, sys
children = []
try:
    while len(children) < int(sys.argv[1]):
        children.append(os.fork() or signal.pause())
except BlockingIOError:
    pass
print(len(children))
for child in children: os.kill(child, 9)')
