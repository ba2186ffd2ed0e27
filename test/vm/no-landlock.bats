#!/usr/bin/env bats
# A kernel that was booted without Landlock.

load ../common

@test "no rung starts the command, and the error names the boot parameter" {
    local backend
    for backend in "" linux-rung1 linux-rung2; do
        run -122 sbx run ${backend:+--backend "$backend"} -- touch started
        contains "$output" Landlock lsm=
        [[ ! -e started ]]
    done
}

@test "explain exits 122 and claims no boundary" {
    run -122 --separate-stderr sbx explain --json
    equal "$(jq -c '[.level, (.guarantees | del(.["env-scrub"]) | any)]' <<<"$output")" \
        '["none",false]'
}
