#!/usr/bin/env bats
# Reading `limits` and its flags, and the one limit that an unconfined run can have.

load ../common
load refusals

# fingerprint MEMBERS [FLAG...]: with optional limits, so that any user gets one.
fingerprint() {
    profile "{\"limits\": {\"optional\": true${1:+, $1}}}"
    sbx explain --json -p "$PROFILE" "${@:2}" | jq -er .fingerprint
}

# same KEY VALUE...: all the values mean one thing, which is not "no limit".
same() {
    local first value
    first=$(fingerprint "\"$1\": $2")
    lacks "$first" "$(fingerprint "")"
    for value in "${@:3}"; do
        equal "$value $(fingerprint "\"$1\": $value")" "$value $first"
    done
}

# bad KEY VALUE...: each value is refused by a message with the key.
bad() {
    local value
    for value in "${@:2}"; do
        invalid "{\"limits\": {\"$1\": $value}}" "limits.$1"
    done
}

# unconfined LIMITS_MEMBERS
unconfined() {
    profile '{"isolation": "unconfined", "ack_unconfined": true, "network": "allow",
        "workspace": {"write": "allow"}, "host": {"read": "allow", "write": "allow"},
        "limits": {'"$1"'}}'
}

@test "a size is bytes, or has a binary unit in any letter case" {
    same memory '"1G"' '"1g"' '"1GiB"' '"1 GB"' '"1Gi"' '"1024M"' '"1048576k"' 1073741824 '"1073741824B"'
    same file_size '"1.5M"' '"1536K"' 1572864
    same tmp_size '"1T"' '"1024G"'
    same stack '"8M"' '"8MiB"'
}

@test "a duration is seconds, or has units" {
    same timeout '"90s"' 90 '"90"' '"1m30s"' '"1min 30sec"' '"1.5m"' '"90000ms"'
    same timeout '"1d"' '"24H"'
    same cpu_time '"100ms"' 0.1 '"0.1s"'
}

@test "a count is a number or its text" {
    same pids 512 '"512"'
    same cpus 1.5 '"1.50"'
}

@test "each key and value gives a fingerprint of its own" {
    local member prints=()
    for member in '"'{memory,file_size,tmp_size,stack}'": "'{2,3}'M"' \
        '"'{pids,cpus,timeout,cpu_time}'": '{2,3}; do
        prints+=("$(fingerprint "$member")")
    done
    equal "$(printf '%s\n' "${prints[@]}" | sort -u | wc -l)" 16
}

@test "a value of the wrong type, or of no size, is refused for every key" {
    local key
    for key in memory pids cpus timeout cpu_time file_size tmp_size stack; do
        bad "$key" 0 -1 '""' '"lots"' true '[1]' 1e30
    done
    bad optional '"yes"' 1
    invalid '{"limits": "1G"}' limits
}

@test "a malformed or absurd quantity is refused" {
    bad memory 512 '"G"' '"1X"' '"1G1M"' '"1.2.3G"' '"-1G"' '"0x100000"' '"1e9"' '"99999999999T"' '"30s"'
    bad pids 1.5 '"1K"' 99999999
    bad cpus 0.001 '"50%"' '"nan"' '"inf"'
    bad timeout '"1m30"' '"1M1G"' '"0.1ms"' '"400d"' '"1,5s"'
    bad stack '"1K"'
    bad tmp_size '"1K"'
}

@test "a misspelt key gets a hint" {
    invalid '{"limits": {"cpu-time": 1}}' "did you mean" cpu_time
}

@test "each flag means its key, and overrides it" {
    local pair expected
    for pair in memory=2G pids=9 cpus=0.5 timeout=1m; do
        expected=$(fingerprint "\"${pair%=*}\": \"${pair#*=}\"")
        equal "$(fingerprint "" "--$pair")" "$expected"
        rejected 123 "--${pair%=*}" lots
        says "--${pair%=*} lots"
        rejected 123 "--${pair%=*}" ""
    done
    equal "$(fingerprint '"timeout": "1h"' --timeout 1m)" "$expected"
}

@test "a profile inherits the limits that it does not set" {
    local expected
    expected=$(fingerprint '"pids": 9, "timeout": 5')
    echo '{"limits": {"pids": 9, "timeout": 1, "optional": true}}' >"$ROOT/base.json"
    profile '{"extends": ["./base.json"], "limits": {"timeout": 5}}'
    equal "$(sbx explain --json "$PROFILE" | jq -r .fingerprint)" "$expected"
}

@test "an unconfined profile refuses every limit but a timeout" {
    local member
    for member in '"'{memory,file_size,tmp_size,stack}'": "8M"' '"'{pids,cpus,cpu_time}'": 2'; do
        unconfined "$member"
        rejected 123 -p "$PROFILE"
        says limit
    done
}

@test "an unconfined timeout sends TERM, then KILL, and exits 124" {
    local ending='"\(.outcome) \(.exit_code) \(.signal)"'
    unconfined '"timeout": "200ms"'
    run -124 sbx run -q -p "$PROFILE" --result record -- sleep 100
    equal "$(jq -r "$ending" record)" "timeout null 15"
    run -124 env --ignore-signal=TERM sbx run -q -p "$PROFILE" --result record -- sleep 100
    equal "$(jq -r "$ending" record)" "timeout null 9"
    run -7 sbx run -q -p "$PROFILE" --timeout 1h --result record -- sh -c 'exit 7'
    equal "$(jq -r "$ending" record)" "exited 7 null"
}

@test "a run says which limit ended it" {
    run -124 sbx run --timeout 50ms -- sleep 100
    contains "$output" "limit: timeout 50ms"
}
