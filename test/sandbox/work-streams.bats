#!/usr/bin/env bats
# Pipes, files and devices as the command's streams.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common

WRITE_BY_NAME='echo out >>/dev/stdout; echo err >>/dev/stderr; echo fd >>/dev/fd/1
    echo proc >>/proc/self/fd/2; echo lost >/dev/null'

@test "the standard streams open by name when they are pipes" {
    equal "$(echo in | box -- sh -ec "cat /dev/stdin; $WRITE_BY_NAME" 2>&1 | xargs)" \
        "in out err fd proc"
}

@test "the standard streams open by name when they are files, in or outside the workspace" {
    for directory in "$WS" "$OUTSIDE"; do
        echo in >"$directory/in"
        box -- sh -ec "cat /dev/stdin; $WRITE_BY_NAME" \
            <"$directory/in" >"$directory/out" 2>"$directory/err"
        equal "$(xargs <"$directory/out"), $(xargs <"$directory/err")" "in out fd, err proc"
        box -- sh -c 'echo truncated >/dev/stdout' >"$directory/out"
        equal "$(<"$directory/out")" truncated
    done
}

@test "the standard streams open by name when they are a terminal or /dev/null" {
    run -0 python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" 80 \
        sbx run -q --backend "$BACKEND" -- sh -ec "$WRITE_BY_NAME; echo tty >/dev/tty"
    equal "${lines[*]}" "out err fd proc tty"
    box -- sh -ec "cat /dev/stdin; $WRITE_BY_NAME" </dev/null >/dev/null 2>&1
}

@test "process substitution and the basic devices work" {
    run -0 box -- bash -ec 'cat <(head -c 3 /dev/zero) <(head -c 4 /dev/urandom) | wc -c
        echo lost >/dev/full || echo full'
    equal "${lines[0]} ${lines[-1]}" "7 full"
}

@test "openpty gives a terminal that has a name and can control a child" {
    run -0 box -- python3 -c '
import os, pty
master, slave = os.openpty()
os.write(os.open(os.ttyname(slave), os.O_WRONLY | os.O_NOCTTY), b"named")
print(os.read(master, 5).decode())
pid, master = pty.fork()
if pid == 0:
    os.execlp("sh", "sh", "-c", "printf owned >/dev/tty")
print(os.read(master, 5).decode())'
    equal "${lines[*]}" "named owned"
}

@test "binary data passes through a pipeline unchanged, and ends with EOF" {
    head -c 3M /dev/urandom >"$ROOT/data"
    box -- cat <"$ROOT/data" | box -- cat >"$ROOT/copy"
    cmp "$ROOT/data" "$ROOT/copy"
}

@test "input that the command does not read is left for the next reader" {
    local script='read -r first; echo "inside $first"'
    equal "$(seq 2 | { box -- sh -c "$script" && cat; } | xargs)" "inside 1 2"
    seq 2 >"$ROOT/lines"
    equal "$({ box -- sh -c "$script" && cat; } <"$ROOT/lines" | xargs)" "inside 1 2"
}

@test "a writer dies silently of SIGPIPE when its reader leaves" {
    box -- yes 2>"$ROOT/err" | head -1
    equal "${PIPESTATUS[0]}" 141
    equal "$(<"$ROOT/err")" ""
}

# The command stays until the other end of the pipe has noticed, so sbx must hold no copy of it.
# Nor may a shell function such as `box`.
AWAIT_NOTICE='timeout 10 sh -c "until test -e noticed; do sleep 0.02; done"'

@test "the reader sees EOF as soon as the command closes its output" {
    sbx run -q --backend "$BACKEND" -- sh -c "exec >&-; $AWAIT_NOTICE" | { cat && touch noticed; }
    equal "${PIPESTATUS[*]}" "0 0"
}

@test "the writer gets SIGPIPE as soon as the command closes its input" {
    { yes || touch noticed; } | sbx run -q --backend "$BACKEND" -- sh -c "exec <&-; $AWAIT_NOTICE"
    equal "${PIPESTATUS[*]}" "0 0"
}

@test "a run with closed standard streams works" {
    box -- sh -c 'echo ran >file' <&- >&- 2>&-
    equal "$(<file)" ran
}
