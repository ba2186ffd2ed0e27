#!/usr/bin/env bats
# What explain and run print: the table, the summary and the JSON.
# shellcheck disable=SC2016 # jq programs
# shellcheck disable=SC2154 # bats' `run` sets stderr and stderr_lines

load ../common
load refusals

export NO_COLOR=1

ESCAPE=$'\e'

# satisfies JQ_CONDITION: about the JSON in $output.
satisfies() {
    jq -e "$1" <<<"$output" >/dev/null || fail "does not hold: $1"
}

# on_terminal COLUMNS COMMAND...
on_terminal() {
    python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" "$@" </dev/null
}

# Wrapping may only move white space. A narrow table has its details below the rows, unheaded.
squeezed() {
    sed 's/ DETAIL$//' | tr -d ' \n'
}

@test "the JSON has the documented shape, and its bits, guarantees and rows agree" {
    for network in deny allow; do
        profile "{\"extends\": [\"default\"], \"network\": \"$network\"}"
        for backend in "" linux-rung2; do
            run -0 --separate-stderr sbx explain --json ${backend:+--backend "$backend"} "$PROFILE"
            equal "$stderr" ""
            satisfies '.schema == 1 and .missing == [] and (has("error") | not)'
            satisfies '[.backend, .level] | IN(["linux-rung1", "full"], ["linux-rung2", "degraded"])'
            satisfies '.lifetime | IN("enforced", "best-effort", "none")'
            satisfies '.guarantees | keys_unsorted == ["process-boundary", "write-boundary",
                "read-boundary", "env-scrub", "network-boundary", "address-network",
                "resource-limits", "target-network"]'
            satisfies '.guarantee_bits == ([[.guarantees[]] | indices(true)[] | pow(2; .)] | add)'
            satisfies 'all(.report[]; keys == ["detail", "feature", "status"] and .detail != "" and
                (.status | IN("enforced", "narrowed", "widened", "unenforced", "vacuous")))'
            satisfies '. as $all | all(.guarantees | to_entries[]; . as $guarantee |
                [$all.report[] | select(.feature == $guarantee.key) | .status] |
                length == 1 and (.[0] | IN("unenforced", "vacuous")) != $guarantee.value)'
        done
    done
}

@test "what a profile restricts is required, and what it leaves open is vacuous" {
    run -0 sbx explain --json
    satisfies '.required == ["write-boundary", "read-boundary", "env-scrub", "network-boundary"]'
    profile '{"workspace": {"write": "allow"}, "host": {"read": "allow"}, "network": "allow"}'
    run -0 sbx explain --json "$PROFILE"
    satisfies '.required == ["write-boundary", "env-scrub"]'
    satisfies '[.report[] | select(.feature | IN("read-boundary", "network-boundary")) | .status] ==
        ["vacuous", "vacuous"]'
}

@test "on exit 122 explain still prints the JSON, or the table" {
    local flags=(--backend linux-rung2 --require process-boundary)
    run -122 --separate-stderr sbx explain --json "${flags[@]}"
    satisfies '.missing == ["process-boundary"] and (.required | index("process-boundary"))'
    satisfies '.guarantees["process-boundary"] == false and .guarantees["write-boundary"]'
    satisfies '(.error.code | test("^[a-z]+(-[a-z]+)*$")) and (.error.message | test("process-boundary"))'
    run -122 --separate-stderr sbx explain "${flags[@]}"
    contains "$output" process-boundary unenforced write-boundary

    run -122 --separate-stderr sbx explain --json --backend windows-elevated
    satisfies '.level == "none" and .guarantee_bits == 0 and .missing == .required and has("error")'
}

@test "the table holds every row of the JSON, in aligned columns" {
    touch .env
    sbx explain --json >"$ROOT/json"
    run -0 --separate-stderr sbx explain
    equal "$stderr" ""
    contains "$output" "$(jq -r .backend "$ROOT/json")" "$(jq -r .level "$ROOT/json")"
    local feature state detail line before_state
    while IFS=$'\t' read -r feature state detail; do
        contains "$(squeezed <<<"$output")" "$(squeezed <<<"$feature $state $detail")"
        line=$(grep -m1 -oE "^ *$feature +$state +" <<<"$output")
        before_state=${line%"$state"*}
        echo "${#before_state} ${#line}"
    done < <(jq -r '.report[] | [.feature, .status, .detail] | join("\t")' "$ROOT/json") >"$ROOT/offsets"
    equal "$(sort -u "$ROOT/offsets" | wc -l)" 1
}

@test "the table wraps to the terminal's width and loses nothing" {
    local long
    long=$(printf 'é%.0s' {1..120})
    touch "$long"
    for columns in 40 60 80 132; do
        run -0 on_terminal "$columns" sbx explain --hide "$long"
        (($(wc -L <<<"$output") <= columns && $(wc -L <<<"$output") > columns / 2))
        iconv -f UTF-8 -t UTF-8 <<<"$output" >/dev/null
        equal "$(squeezed <<<"$output")" "$(sbx explain --hide "$long" | squeezed)"
    done
}

@test "a terminal with a tiny width, or none, still gets the table" {
    for columns in 0 1 10; do
        run -0 on_terminal "$columns" sbx explain
        equal "$(squeezed <<<"$output")" "$(sbx explain | squeezed)"
    done
}

@test "colour appears only on a terminal, and never with NO_COLOR or in JSON" {
    unset NO_COLOR
    contains "$(on_terminal 80 sbx explain)" "${ESCAPE}["
    lacks "$(NO_COLOR=1 on_terminal 80 sbx explain)" "$ESCAPE"
    lacks "$(NO_COLOR=1 on_terminal 80 sbx run -v -- true)" "$ESCAPE"
    lacks "$(on_terminal 80 sbx explain --json)" "$ESCAPE"
    lacks "$(on_terminal 80 sh -c 'sbx explain | cat')" "$ESCAPE"
    on_terminal 80 sh -c 'sbx run -v -- true 2>log'
    contains "$(<log)" enforced
    lacks "$(<log)" "$ESCAPE"
}

@test "control characters in names are escaped, in the table and in errors" {
    local name=$'odd\e[2J\r\a\x7f\xc2\x9b\nforged'
    harmless() {
        contains "$1" odd forged
        ! LC_ALL=C grep -E $'[\e\r\a\x7f]|\xc2\x9b|^forged' <<<"$1"
    }
    mkdir "$name"
    profile "$(jq -n --arg name "$name/absent" \
        '{extends: ["default"], paths: [{path: $name, read: "allow", optional: true}]}')"
    export COLUMNS=1000 # so that no line starts with a piece of the name by wrapping
    harmless "$(sbx explain "$PROFILE" --hide 'odd*')"
    harmless "$(cd "$name" && sbx run -v -p "$PROFILE" -- true 2>&1)"
    for flag in --read --profile --backend; do
        rejected 123 "$flag" "$name/absent"
        harmless "$stderr"
    done
    invalid "$(jq -n --arg name "$name" '{($name): 1}')"
    harmless "$stderr"
    run -127 sbx run -q -- "$name"
    harmless "$output"
}

@test "run prints a summary on stderr before the command, and leaves stdout to it" {
    local flags=(--backend linux-rung2)
    touch .env
    run -0 sbx explain --json "${flags[@]}"
    local notable
    mapfile -t notable < <(jq -r '.level, (.guarantees | to_entries[] | select(.value) | .key),
        (.report[] | select(.status | IN("enforced", "vacuous") | not) | .feature)' <<<"$output")

    run -0 --separate-stderr sbx run "${flags[@]}" -- sh -c 'echo out; echo err >&2'
    equal "$output" out
    equal "${stderr_lines[-1]}" err
    says "${notable[@]}"
    lacks "$stderr" vacuous
}

@test "run -v prints the table that explain prints" {
    run -0 --separate-stderr sbx run -v -- echo out
    equal "$output" out
    equal "$stderr" "$(sbx explain)"
}

@test "-q prints only errors" {
    equal "$(sbx run -q -- true 2>&1)$(sbx explain -q 2>&1)" ""
    run -122 --separate-stderr sbx explain -q --backend linux-rung2 --min-level full
    equal "$output" ""
    says full
}

@test "the command runs on the backend that explain names" {
    equal "$(sbx run -q -- printenv SBX_BACKEND)" "$(sbx explain --json | jq -r .backend)"
}

@test "explain fails when its output cannot be written" {
    run -125 sh -c 'sbx explain >/dev/full'
    run -125 sh -c 'sbx explain --json >/dev/full'
}

@test "explain leaves no trace" {
    git init -q
    touch .env
    profile '{"extends": ["default"], "git": "commit", "paths": [{"path": "absent", "write": "deny"},
        {"path": "~/.cache/tool", "write": "allow", "create": true}]}'
    snapshot() {
        find "$WS" "$HOME" -printf '%p %C@\n'
        ls -A "$TMPDIR"
    }
    local before
    before=$(snapshot)
    sbx explain "$PROFILE"
    sbx explain --backend linux-rung2 "$PROFILE"
    equal "$(snapshot)" "$before"

    sbx run -p "$PROFILE" -- true
    [[ -d $HOME/.cache/tool ]]
}
