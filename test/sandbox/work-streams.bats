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

@test "a command that reads part of a long input takes exactly that part" {
    head -c 1M /dev/urandom >"$ROOT/data"
    for size in 0 1 4097 65536 300001; do
        # shellcheck disable=SC2002 # it must be a pipe
        cat "$ROOT/data" | { box -- head -c "$size" && cat; } | cmp - "$ROOT/data"
    done
}

@test "each run in a loop takes its own line of the input" {
    equal "$(seq 6 | while read -r line; do
        box -- sh -c 'read -r next; echo "$1$next"' sh "$line"
    done | xargs)" "12 34 56"
}

@test "a large stream passes in and out at once" {
    head -c 20M /dev/urandom | tee "$ROOT/data" | box -- cat | cat >"$ROOT/copy"
    cmp "$ROOT/data" "$ROOT/copy"
}

@test "a command can answer each line before the next is sent" {
    local line answer
    coproc ECHO { box -- sh -c 'while read -r line; do echo "$line"; done' 3>&-; }
    for line in {1..200}; do
        echo "$line" >&"${ECHO[1]}"
        read -rt 10 answer <&"${ECHO[0]}"
        equal "$answer" "$line"
    done
}

@test "output and errors on one pipe keep their order" {
    box -- sh -c 'for i in $(seq 1 2 9999); do echo "$i"; echo $((i + 1)) >&2; done' 2>&1 |
        cmp - <(seq 10000)
}

@test "sbx exits before anyone reads, if many small writes fit in the pipe" {
    { box -- sh -c 'for i in $(seq 12000); do echo "$i"; done' && touch exited; } |
        { eventually test -e exited && cmp - <(seq 12000); }
}

@test "a reader that starts after the command has ended gets everything" {
    # More than the caller's pipe holds, so that the rest waits in sbx.
    box -- sh -c 'seq 18000; touch ended' | { eventually test -e ended && cmp - <(seq 18000); }
}

@test "a slow reader gets everything, and the command's status comes through" {
    box -- sh -c 'seq 50000; exit 7' | dd bs=7 status=none >"$ROOT/copy"
    equal "${PIPESTATUS[*]}" "7 0"
    seq 50000 | cmp - "$ROOT/copy"
}

@test "lines that several runs write to one pipe stay whole" {
    # The kernel keeps each write of up to 4096 bytes whole, and parallel builds' logs rely on it.
    for letter in a b c; do
        box -- sh -c 'for i in $(seq 5000); do echo "$1"; done' sh "$(printf "$letter%.0s" {1..50})" &
    done 3>&- | dd bs=64 status=none >"$ROOT/log"
    equal "$(sort "$ROOT/log" | uniq -c | awk '{ print $1 }' | head | xargs)" "5000 5000 5000"
}

@test "make's job server works through kept descriptors" {
    # Each inner job waits for the other, so both must get a slot.
    printf '%s\n' 'all: a b' 'a b:; @touch $@; until test -e a -a -e b; do sleep 0.02; done' >inner
    cat >Makefile <<'END'
, := ,
pipe = $(subst $(,), ,$(patsubst --jobserver-auth=%,%,$(filter --jobserver-auth=%,$(MAKEFLAGS))))
all:; +@sbx run -q --backend $(BACKEND) $(addprefix --keep-fd ,$(pipe)) -- \
    env MAKEFLAGS='$(MAKEFLAGS)' timeout 10 make -s -f inner
END
    local style=()
    [[ $(make --help) != *jobserver-style* ]] || style=(--jobserver-style=pipe)
    run -0 make -s -j2 "${style[@]}"
    # make complains of a job server that it cannot use, and of tokens that went missing.
    equal "$output" ""
    [[ -e a && -e b ]]
}
