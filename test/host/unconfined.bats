#!/usr/bin/env bats
# Running without a sandbox takes a profile that says so in every way.
# shellcheck disable=SC2016 # scripts in single quotes expand in the command

load ../common
load refusals

# unconfined [JQ_EDIT]: prints a valid unconfined profile, after the edit.
unconfined() {
    jq -n '{isolation: "unconfined", ack_unconfined: true, network: "allow",
            workspace: {read: "allow", write: "allow"}, host: {read: "allow", write: "allow"}} |'"${1:-.}"
}

@test "an acknowledged profile runs the command on the host, with a scrubbed environment" {
    profile "$(unconfined '.env.keep = ["KEPT"]')"
    KEPT=kept DROPPED=dropped run -7 sbx run -q -p "$PROFILE" -- \
        sh -c 'echo "$SBX_BACKEND $KEPT ${DROPPED-none}" >"$1"; exit 7' sh "$OUTSIDE/canary"
    equal "$(<"$OUTSIDE/canary")" "unconfined kept none"
}

@test "it claims no isolation, and run says so" {
    profile "$(unconfined)"
    run -0 sbx explain --json "$PROFILE"
    equal "$(jq -c '[.backend, .level, .guarantee_bits, .required]' <<<"$output")" \
        '["unconfined","none",8,["env-scrub"]]'
    run -0 sbx run -p "$PROFILE" -- true
    contains "$output" unconfined none
}

@test "exit codes and descriptors follow the same rules as in a sandbox" {
    profile "$(unconfined)"
    run -127 sbx run -q -p "$PROFILE" -- no-such-command
    run -126 sbx run -q -p "$PROFILE" -- "$OUTSIDE/canary"
    run -143 sbx run -q -p "$PROFILE" -- sh -c 'kill $$'
    run -2 sbx run -q -p "$PROFILE" --keep-fd 5 -- sh -c 'cat <&5; cat <&6' \
        5<"$OUTSIDE/canary" 6<"$OUTSIDE/canary"
    equal "$(grep -c canary <<<"$output")" 1
    rejected 122 -p "$PROFILE" --require write-boundary
    rejected 122 -p "$PROFILE" --min-level degraded
    profile "$(unconfined '.command = "deny"')"
    rejected 121 -p "$PROFILE"
}

@test "the acknowledgement is needed, and is invalid on a sandboxed profile" {
    for edit in 'del(.ack_unconfined)' '.ack_unconfined = false' 'del(.isolation)' \
        '.isolation = "sandboxed"'; do
        profile "$(unconfined "$edit")"
        rejected 123 -p "$PROFILE"
        says ack_unconfined
    done
}

@test "the acknowledgement counts only in a profile named on the command line" {
    unconfined >"$ROOT/base.json"
    profile '{"extends": ["./base.json"]}'
    rejected 123 -p "$PROFILE"
    says ack_unconfined

    mkdir -p "$HOME/.config/sbx/profiles"
    unconfined >"$HOME/.config/sbx/profiles/default.json"
    rejected 123
    says ack_unconfined
    sbx run -q -p default -- true

    unconfined 'del(.ack_unconfined)' >"$ROOT/base.json"
    profile '{"extends": ["./base.json"], "ack_unconfined": true}'
    sbx run -q -p "$PROFILE" -- true
}

@test "any restriction on files or the network is invalid, since nothing would enforce it" {
    local key edit
    while read -r key edit; do
        profile "$(unconfined "$edit")"
        rejected 123 -p "$PROFILE"
        says unconfined "$key"
    done <<'EDITS'
network del(.network)
network .network = "deny"
host del(.host)
host .host.write = "deny"
workspace .workspace.write = "deny"
hide .hide = ["*.key"]
paths .paths = [{path: "vendor", write: "deny"}]
git .git = "read"
EDITS
    profile "$(unconfined)"
    rejected 123 -p "$PROFILE" --hide '*.key'
    rejected 123 -p default -p "$PROFILE"
}

@test "--backend unconfined does not lift the sandbox of any profile" {
    rejected 123 --backend unconfined
    says unconfined
    profile "$(unconfined 'del(.isolation, .ack_unconfined)')"
    rejected 123 -p "$PROFILE" --backend unconfined
    lacks "$(sbx run -q -p "$PROFILE" -- printenv SBX_BACKEND)" unconfined
}
