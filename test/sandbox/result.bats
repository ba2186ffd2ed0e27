#!/usr/bin/env bats
# The record of --result. The outcomes that limits cause are in limits.bats.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load ../cgroups
load jobs
load limits

# not_started STATUS [FLAG...] -- COMMAND...: the record says so, with an error.
not_started() {
    echo stale >"$RECORD"
    recorded "$@"
    ended not-started null null
    record_has '(.error.code | test("^[a-z]+(-[a-z]+)*$")) and .error.message != ""'
    record_has '.denials == [] and .cpu_ms == 0'
}

# survives SCRIPT: after the script's attempts on out/result.json, that file is the true record.
survives() {
    local RECORD=$WS/out/result.json
    mkdir -p out
    run -7 box --result out/result.json -- sh -c "$1; exit 7"
    [[ ! -L out && ! -L $RECORD ]] || fail "redirected by: $1"
    ended exited 7 null
    equal "$(<"$OUTSIDE/canary") $(ls -A "$OUTSIDE")" "canary canary"
}

@test "the record is the report plus the outcome" {
    recorded 0 -- true
    ended exited 0 null
    local added='["cpu_ms","denials","exit_code","outcome","peak_memory_bytes","signal","wall_ms"]'
    equal "$(report | jq -c --slurpfile record "$RECORD" '($record[0] | keys) - keys')" "$added"
    local claims='[.schema, .backend, .level, .lifetime, .guarantees, .required, .missing]'
    equal "$(jq -c "$claims" "$RECORD")" "$(report | jq -c "$claims")"
    record_has '.denials == []'
    equal "$(find "$ROOT" -name '.sbx-result*')" ""
}

@test "a command that exits with one of sbx's codes is recorded as having exited" {
    local code
    for code in 1 122 124 125 127 137 255; do
        recorded "$code" -- sh -c "exit $code"
        ended exited "$code" null
        record_has 'has("error") | not'
    done
}

@test "a signal is recorded, whether the command raised it or sbx passed it on" {
    recorded 139 -- sh -c 'kill -SEGV $$'
    ended signaled null 11
    recorded 153 -- sh -c 'kill -XFSZ $$'
    ended signaled null 25
    start --result "$RECORD" -- sh -c 'echo ready; exec sleep 100'
    stop TERM
    ended signaled null 15
}

@test "the measurements cover descendants" {
    recorded 0 -- sh -c '"$@"; "$@"; true' sh "${BURN[@]}" 0.1
    record_has '.cpu_ms >= 190 and .wall_ms >= 190'
    recorded 0 -- sh -c '"$@"; true' sh "${TOUCH[@]}" 40
    record_has '.peak_memory_bytes / 1048576 | . >= 40 and . < 80'
}

@test "a command that cannot be run is recorded as not started" {
    touch plain
    printf '#!/absent\n' >script
    chmod +x script
    not_started 127 -- absent-command
    not_started 126 -- ./plain
    run box --result "$RECORD" -- ./script
    ended not-started null null
}

@test "a refusal is recorded with the report that explains it" {
    not_started 122 --require resource-limits -- true
    record_has '.missing == ["resource-limits"] and (.report | length > 0)'
    profile '{"command": "deny"}'
    not_started 121 -p "$PROFILE" -- true
}

@test "a bad profile or flag is recorded, wherever --result stands" {
    profile '{"limits": '
    not_started 123 -p "$PROFILE" -- true
    not_started 123 --memory $'\xff\e[2J' -- true
    not_started 123 --chdir absent -- true
    not_started 123 --
    rm "$RECORD"
    run -123 box --bogus --result "$RECORD" -- true
    record_has '.outcome == "not-started" and (.error.message | contains("--bogus"))'
}

@test "nothing starts if the record has nowhere to go" {
    local path
    for path in absent/result.json "$OUTSIDE" "$OUTSIDE/" "$OUTSIDE/canary/result.json" ""; do
        run -123 box --result "$path" -- touch started
        contains "$output" --result
    done
    [[ ! -e started ]]
}

@test "the record can go to a descriptor that the command does not get" {
    box --result /dev/fd/7 -- sh -c '! echo forged >&7' 7>"$RECORD"
    ended exited 0 null
}

@test "a stale record is gone once the command runs, so a killed run leaves none" {
    recorded 0 -- true
    start --result "$RECORD" -- sh -c 'echo ready; exec sleep 100'
    stop KILL
    [[ ! -e $RECORD ]]
}

@test "the command cannot leave a forged record by getting sbx killed" {
    start --result result.json -- sh -c 'echo forged >draft; cp draft result.json
        ln draft result.json; ln -s draft result.json; mv draft result.json
        echo ready; exec sleep 100'
    stop KILL
    equal "$(ls -A)" draft
}

@test "the command cannot redirect or block the record through its name" {
    survives 'ln -s ../../outside/canary out/result.json'
    survives 'rm -f out/result.json; mkdir -p out/result.json/full'
    survives 'mkfifo out/result.json'
    survives 'mkdir -p tree/full; mv -T tree out/result.json'
}

@test "the command cannot redirect, remove or block the record through its directory" {
    survives 'mv out moved; mkdir out; echo forged >out/result.json'
    survives 'rm -rf out; ln -s ../outside out'
    survives 'chmod 0 out'
    survives 'chmod 500 out'
}

@test "the command cannot move a directory further above the record" {
    mkdir -p a/b
    run -7 box --result a/b/result.json -- \
        sh -c 'mv a c; mkdir -p a/b; echo forged >a/b/result.json; exit 7'
    RECORD=a/b/result.json ended exited 7 null
}

@test "a link that an earlier run left does not lead the record outside" {
    mkdir out
    box -- ln -s ../../outside/canary out/result.json
    survives true
    ln -f "$OUTSIDE/canary" out/result.json
    survives true
    box -- ln -s ../outside planted
    run -123 box --result planted/canary -- true
    equal "$(<"$OUTSIDE/canary")" canary
}

@test "a planted link does not lead the record of a refusal outside either" {
    box -- ln -s ../outside planted
    run -123 box --result planted/canary --memory bad -- true
    equal "$(<"$OUTSIDE/canary")" canary
}

@test "work goes on beside the record" {
    survives 'echo kept >out/a && mv out/a out/b'
    equal "$(<out/b)" kept
}

@test "a refused connection is listed once among the denials" {
    # In a network of the test's own, where a mistake could reach nothing.
    run unshare -Urn sh -c 'ip link set lo up && exec "$@"' sh \
        sbx run -q --backend "$BACKEND" --result "$RECORD" --target ok.test:443 -- \
        sh -c 'getent hosts other.test; getent hosts other.test; exit 7'
    if on_rung1; then
        ended exited 7 null
        record_has '.denials | length == 1 and (.[0] | .action == "connect" and
            .target == "other.test" and (.detail | contains("--target")))'
    else
        equal "$status" 122
        record_has '.denials == [] and (.missing | index("target-network"))'
    fi
}
