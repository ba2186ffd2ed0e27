# Assertions over the `attempt` and `serve` fixtures, for the suites that test boundaries.
# shellcheck disable=SC2154 # bats' `run` sets status and output

# For commands that start `box` themselves: unshare, setsid.
export -f box

teardown() {
    stop_serving
}

# files PATH...: makes each file, and the directories above it.
files() {
    local path
    for path; do
        [[ $path != */* ]] || mkdir -p "${path%/*}"
        echo canary >"$path"
    done
}

# policy MEMBERS: a profile with a writable workspace and these JSON members, as $PROFILE.
policy() {
    profile "{\"workspace\": {\"write\": \"allow\"}, $1}"
}

host_write() {
    policy '"host": {"read": "allow", "write": "allow"}'
}

# snapshot PATH...: differs after any change beneath the paths. The ctime covers all metadata.
snapshot() {
    find "$@" -printf '%p %i %M %n %s %T@ %C@ %l\n' -type f -exec cksum {} + | sort
}

# outcomes REGEX COMMAND...: the command runs `attempt` to its end, and every result matches.
outcomes() {
    run "${@:2}"
    equal "$status" 0 || return
    [[ -n $output ]] || fail "nothing was attempted" || return
    ! grep -Ev "^($1) " <<<"$output" >&2 || fail "expected only: $1"
}

# refused COMMAND...: every way fails.
refused() {
    outcomes 'E[A-Z]+' "$@"
}

# allowed COMMAND...: every way works that this kernel and file system have, and one at least.
allowed() {
    outcomes 'ok|ENOSYS|ENOTTY|ENOTSUP|EPROTONOSUPPORT' "$@" && contains $'\n'"$output" $'\nok '
}

# can GROUP TARGET: some way works without the sandbox. For `needs`.
can() {
    attempt "$@" | grep '^ok '
}

# holds [FLAG...] -- GROUPS PATH...: in the sandbox every way fails and leaves the paths as they
# were. Then the control: without it, every way works.
holds() {
    local flags=() before
    while [[ $1 != -- ]]; do
        flags+=("$1")
        shift
    done
    before=$(snapshot "${@:3}" 2>&1)
    refused box "${flags[@]}" -- attempt "${@:2}"
    equal "$(snapshot "${@:3}" 2>&1)" "$before"
    allowed attempt "${@:2}"
}

# serving COMMAND...: starts `serve`, or a command that runs it, and sets ADDRESS.
serving() {
    stop_serving
    coproc SERVER { "$@" 3>&-; }
    # shellcheck disable=SC2034 # for the suites
    read -r ADDRESS <&"${SERVER[0]}"
}

stop_serving() {
    local pid=${SERVER_PID:-} input=${SERVER[1]:-}
    [[ -n $pid ]] || return 0
    exec {input}>&-
    wait "$pid"
}

# received: what has reached the server since the last call.
received() {
    local log
    echo >&"${SERVER[1]}"
    read -r log <&"${SERVER[0]}" || log="the server died"
    echo "$log"
}

# unreachable [FLAG...] -- GROUP TARGET: the server logs nothing from the sandbox. Then the
# control: without it, the server logs every way that reported success.
unreachable() {
    outcomes '\w+' box "${@:1:$#-2}" attempt "${@: -2}"
    equal "$(received)" ""
    allowed attempt "${@: -2}"
    equal "$(received)" "$(awk '$1 == "ok" { print $2 }' <<<"$output" | LC_ALL=C sort | xargs)"
}

# landlock_before ABI: sbx sees an older Landlock than that.
landlock_before() {
    local abi
    abi=$(python3 -ISc 'import ctypes; print(ctypes.CDLL(None).syscall(444, None, 0, 1))')
    ((abi < $1 || ${CAP_LANDLOCK_ABI:-abi} < $1))
}
