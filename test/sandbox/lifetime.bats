#!/usr/bin/env bats
# Nothing of a run outlives it.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load jobs

# A daemon in its own session that ignores polite signals. It holds a lock for as long as it lives.
DAEMON='(trap "" HUP INT TERM; setsid flock lock sh -c "touch locked; exec sleep 100" <&- >&- 2>&- &)
    until test -e locked; do sleep 0.01; done'

daemon_is_gone() {
    flock --nonblock lock true
}

# What runs left in the host's temporary directory, besides the one folder that they share.
leftovers() {
    find "$TMPDIR" -mindepth 1 ! -path "$TMPDIR/sbx-$EUID"
}

@test "orphans are reaped while the command runs" {
    run -0 box -- timeout 10 sh -c '
        for orphan in $(for i in 1 2 3 4 5; do true & echo $!; done); do
            while test -e "/proc/$orphan" || kill -0 "$orphan" 2>/dev/null; do sleep 0.01; done
            echo reaped
        done'
    equal "${#lines[@]}" 5
}

@test "an orphan's exit neither ends the run nor becomes its status" {
    run -7 box -- sh -c 'orphan=$( (exit 3) & echo $!)
        while kill -0 "$orphan" 2>/dev/null; do sleep 0.01; done; exit 7'
}

@test "a daemon is gone by the time sbx returns" {
    run -7 box -- sh -c "$DAEMON; flock --nonblock lock true || exit 7"
    daemon_is_gone
}

@test "a daemon dies when sbx is terminated or killed" {
    for signal in TERM KILL; do
        rm -f locked
        start -- sh -c "$DAEMON; echo ready; exec sleep 100"
        run ! daemon_is_gone
        stop "$signal"
        eventually daemon_is_gone
    done
}

@test "a daemon dies when sbx's whole process group is killed" {
    set -m
    start -- sh -c "$DAEMON; echo ready; exec sleep 100"
    set +m
    run ! daemon_is_gone
    kill -KILL -- "-$SBX_PID"
    finish 137
    eventually daemon_is_gone
}

@test "descendants that keep forking are gone by the time sbx returns" {
    # Bounded, so that a survivor ends by itself.
    box -- flock lock sh -c 'hop() { test "$1" = 0 || hop $(($1 - 1)) & }; hop 900; hop 900' 3>&-
    daemon_is_gone
}

@test "the private home and temporary directory vanish, whatever the command left in them" {
    box -- sh -ec 'for directory in "${HOME:?}" "${TMPDIR:?}"; do
            cd "$directory"; mkdir -p locked/deep; touch locked/deep/file; ln -s "$1" link
            chmod 0 locked/deep locked
        done' sh "$OUTSIDE"
    equal "$(leftovers)$(ls -A "$HOME")" ""
    equal "$(<"$OUTSIDE/canary")" canary
    box -- sh -c '! test -e "$HOME/locked" && ! test -e "$TMPDIR/locked"'
}

@test "a run leaves the private directories of a concurrent run alone" {
    start -- sh -c 'echo mine >"$TMPDIR/file"; echo ready
        until test -e go; do sleep 0.01; done; cat "$TMPDIR/file"'
    box -- sh -c '! test -e "$TMPDIR/file" && touch go'
    finish 0
    equal "$(xargs <"$LOG")" "ready mine"
}

@test "killing sbx at any moment of start-up leaves no process, mount or directory for good" {
    touch .env
    for signal in KILL TERM; do
        python3 "$BATS_TEST_DIRNAME/../fixtures/work-kill-sweep.py" "$signal" \
            sbx run -q --backend "$BACKEND" -- sh -c 'echo up; exec sleep 100'
    done
    lacks "$(</proc/self/mountinfo)" "$ROOT"
    # A killed run cannot tidy up, so the next one does.
    box -- true
    equal "$(leftovers)$(find "$HOME" "$WS" -mindepth 1)" "$WS/.env"
}

@test "a daemon is gone although the command tried to kill the keeper through its group" {
    run -137 box -- sh -c "$DAEMON"'; exec python3 -ISc "
import contextlib, os
with contextlib.suppress(OSError): os.setpgid(0, os.getpgid(os.getppid()) or os.getppid())
os.kill(0, 9)"'
    daemon_is_gone
}

@test "a tree deeper than any path vanishes with the private directories" {
    box -- python3 -ISc '
import os
os.chdir(os.environ["TMPDIR"])
for _ in range(300):
    os.mkdir("a" * 255)
    os.chdir("a" * 255)'
    equal "$(leftovers)" ""
}

@test "a FIFO left in place of the command is an error, not a hang" {
    box -- mkfifo -m 755 script
    run -126 timeout -s KILL 10 sbx run -q --backend "$BACKEND" -- ./script
    contains "$output" script
}
