#!/usr/bin/env bats
# The command gets the assembled environment and nothing else.
# shellcheck disable=SC2016 # sbx or the sandboxed shell expands these

load ../common
load ../boundary

@test "only the baseline variables arrive" {
    run -0 env -i PATH="$PATH" HOME="$HOME" TMPDIR="$TMPDIR" LC_TIME=C TZ=UTC TOKEN=canary \
        PATH_TOKEN=canary LC=canary SSH_AUTH_SOCK=canary sbx run -q --backend "$BACKEND" -- env
    equal "$(cut -d= -f1 <<<"$output" | sort | xargs)" "HOME LC_TIME PATH SBX_BACKEND TMPDIR TZ"
    contains "$output" LC_TIME=C "SBX_BACKEND=$BACKEND"
}

@test "keep, set and --env add exactly what they name" {
    policy '"env": {"keep": ["APP_*"], "set": {"APP_SET": "${WORKSPACE}/bin"}}'
    APP_KEPT=1 APP_SET=canary APP=canary MY_APP_KEY=canary NAMED=2 NAMED_TOO=canary \
        run -0 box -p "$PROFILE" --env NAMED --env GIVEN=a=b -- env
    contains "$output" APP_KEPT=1 "APP_SET=$WS/bin" NAMED=2 GIVEN=a=b
    lacks "$output" canary
}

@test "a dropped variable does not show in sbx's own processes" {
    # The outer shell becomes sbx, so its pid is the supervisor's. On rung 1, /proc is all inside.
    local pids='self $PPID $0' script
    ! on_rung1 || pids='$(ls /proc | grep "^[0-9]")'
    script="for pid in $pids; do cat /proc/\$pid/environ /proc/\$pid/cmdline; done | tr '\\0' ' '"
    policy '"host": {"read": "allow"}'
    TOKEN=canary run bash -c 'exec "$@" $$' bash \
        sbx run -q --backend "$BACKEND" -p "$PROFILE" -- sh -c "$script"
    contains "$output" SBX_BACKEND=
    lacks "$output" canary
    contains "$(TOKEN=canary bash -c 'exec "$@" $$' bash sh -c "$script")" canary
}

@test "a loader variable meant for the command does not reach sbx's own processes" {
    # Each program that the loader starts with these set writes a log of its own.
    box --env LD_DEBUG=libs --env "LD_DEBUG_OUTPUT=$WS/log" -- true
    equal "$(sed -n 's|.*initialize program: \(.*/\)\?||p' log.*)" true
}
