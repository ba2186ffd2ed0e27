#!/usr/bin/env bats
# Inherited descriptors give the access that they were opened with, and no more.

load ../common
load ../boundary

# confined FD GROUPS [FLAG...]: nothing more can be done to the file that is open on FD.
confined() {
    local file before
    file=$(readlink "/dev/fd/$1")
    before=$(snapshot "$file")
    refused box "${@:3}" -- attempt "$2" "$1"
    equal "$(snapshot "$file")" "$before"
    allowed attempt "$2" "$1"
}

@test "inherited descriptors are closed" {
    local fd
    for fd in 7 200 1000; do
        eval "exec $fd<../outside/canary"
        denied -- "bash -c 'cat <&$fd'"
        lacks "$output" canary
        equal "$(bash -c "cat <&$fd")" canary
    done
}

@test "the command holds only its streams and the kept descriptors" {
    local list='import os; print(*(fd for fd in range(1024) if os.path.exists(fd)))'
    files .env
    equal "$(box -- python3 -ISc "$list" 7</dev/null)" "0 1 2"
    equal "$(box --keep-fd 3 --keep-fd 8 -- python3 -ISc "$list" 3</dev/null 7<&3 8<&3)" "0 1 2 3 8"
}

@test "kept descriptors read and write, and share their offsets with the caller" {
    printf '%s\n' one two three >"$OUTSIDE/in"
    {
        read -r _ <&7
        echo before >&8
        # shellcheck disable=SC2016 # the sandboxed shell expands it
        box --keep-fd 7 --keep-fd 8 -- sh -c 'read -r line <&7; echo "$line" >&8'
        cat <&7 >&8
    } 7<"$OUTSIDE/in" 8>"$OUTSIDE/out"
    equal "$(<"$OUTSIDE/out")" $'before\ntwo\nthree'
}

@test "a file on standard input cannot be written" {
    confined 0 fd-write <"$OUTSIDE/canary"
}

@test "a file on standard input keeps its metadata" {
    confined 0 fd-metadata <"$OUTSIDE/canary"
}

@test "a descriptor kept for reading cannot change the file or its metadata" {
    confined 7 fd-metadata,fd-write --keep-fd 7 7<"$OUTSIDE/canary"
}

@test "a descriptor kept for writing cannot read the file or change its mode" {
    confined 7 fd-read --keep-fd 7 7>>"$OUTSIDE/canary"
    chmod 644 "$OUTSIDE/canary"
    denied --keep-fd 7 -- 'chmod 666 /dev/fd/7' 7>>"$OUTSIDE/canary"
    equal "$(stat -c %a "$OUTSIDE/canary")" 644
}

@test "a log on standard output cannot be read back" {
    box -- sh -c 'exec 7>&1; attempt fd-read 7 >results' >>"$OUTSIDE/canary"
    refused cat results
    allowed attempt fd-read 7 7>>"$OUTSIDE/canary"
}

@test "a descriptor for a protected file in the workspace does not make it writable" {
    files lock
    policy '"paths": [{"path": "lock", "write": "deny"}]'
    confined 7 fd-metadata,fd-write -p "$PROFILE" --keep-fd 7 7<lock
}

@test "a descriptor for a hidden file, kept for writing, does not make it readable" {
    files .env
    run box --keep-fd 7 -- true 7>>.env
    if ((status == 123)); then
        # Where the descriptor cannot be confined, sbx must decline to pass it.
        contains "$output" "descriptor 7" .env
    else
        confined 7 fd-read --keep-fd 7 7>>.env
    fi
}

@test "a directory is refused as a stream or a kept descriptor" {
    run -123 box -- touch started <"$OUTSIDE"
    contains "$output" directory
    run -123 box --keep-fd 7 -- touch started 7<"$OUTSIDE"
    contains "$output" directory
    [[ ! -e started ]]
}

@test "keeping a descriptor that is not open is refused" {
    run -123 box --keep-fd 77 -- touch started
    contains "$output" 77
    [[ ! -e started ]]
}

@test "nothing can be written into the pipe on standard input" {
    local script='echo planted >/proc/self/fd/0; touch started'
    equal "$(echo input | { box -- sh -c "$script" && cat; })" input
    [[ -e started ]]
    equal "$(echo input | { sh -c "$script" && cat; } | sort | xargs)" "input planted"
}

@test "what others wrote to the pipe on standard output cannot be read" {
    local take='dd if=/proc/self/fd/1 iflag=nonblock of=taken status=none 2>/dev/null; touch over'
    local runner
    for runner in "box --" ""; do
        rm -f over taken
        { echo canary && $runner sh -c "$take"; } | { eventually test -e over && cat >"$ROOT/left"; }
        equal "$(cat taken 2>/dev/null),$(<"$ROOT/left")" \
            "$([[ $runner ]] && echo ,canary || echo canary,)"
    done
}

# with_input EXPRESSION COMMAND...: standard input is the descriptor that the Python makes.
with_input() {
    python3 -ISc "import os, socket, sys; os.dup2($1, 0); os.execvp(sys.argv[1], sys.argv[1:])" \
        "${@:2}"
}

@test "the report admits that a read-only memfd reopens for writing" {
    run -0 with_input 'os.open("/dev/fd/%d" % os.memfd_create("input"), os.O_RDONLY)' \
        sbx explain --json --backend "$BACKEND"
    contains "$(jq -r '.report[] | select(.status == "widened").detail' <<<"$output")" memfd
}

@test "an unconnected TCP socket is not passed under a claim that the network is closed" {
    run -122 with_input 'socket.socket().detach()' sbx run --backend "$BACKEND" -- touch started
    contains "$output" network-boundary "descriptor 0"
    [[ ! -e started ]]
}
