#!/usr/bin/env bats
# Unix sockets that are served from outside. Paths are relative, to fit in a socket address.

load ../common
load ../boundary

# sealed [FLAG...]: neither the pathname nor the abstract sockets get anything.
sealed() {
    serving serve unix "$OUTSIDE"
    unreachable "$@" -- unix ../outside
    unreachable "$@" -- abstract "$ADDRESS"
}

# reaches DIRECTORY [FLAG...]: streams arrive, and so do datagrams unless the report says otherwise.
reaches() {
    outcomes '\w+' box "${@:2}" -- attempt unix "$1"
    local log
    log=" $(received) "
    contains "$log" " stream " " seqpacket " " symlink "
    [[ $log == *" dgram "* ]] || contains "$(row unix-sockets "${@:2}")" narrowed
}

@test "outside sockets get nothing" {
    sealed
}

@test "outside sockets get nothing from a readable path" {
    sealed --read "$OUTSIDE"
}

@test "outside sockets get nothing with host.read" {
    policy '"host": {"read": "allow"}'
    sealed -p "$PROFILE"
}

@test "outside sockets get nothing with the network allowed" {
    policy '"network": "allow"'
    sealed -p "$PROFILE" --read "$OUTSIDE"
}

@test "outside sockets get nothing with host.write and the network allowed" {
    policy '"host": {"read": "allow", "write": "allow"}, "network": "allow"'
    sealed -p "$PROFILE"
}

@test "a socket in the workspace is reachable" {
    serving serve unix .
    reaches .
}

@test "a socket under a writable path is reachable" {
    serving serve unix "$OUTSIDE"
    reaches ../outside --write "$OUTSIDE"
}

@test "a socket in a hidden directory of the workspace gets nothing" {
    mkdir dir
    serving serve unix dir
    unreachable --hide dir -- unix dir
}

@test "a socket in a protected directory of the workspace gets nothing" {
    mkdir dir
    serving serve unix dir
    policy '"paths": [{"path": "dir", "write": "deny"}]'
    unreachable -p "$PROFILE" -- unix dir
}

@test "a sockets entry opens that socket only, and has its row" {
    serving serve unix "$OUTSIDE"
    policy '"sockets": ["../outside/seqpacket"]'
    outcomes '\w+' box -p "$PROFILE" -- attempt unix ../outside
    equal "$(received)" seqpacket
    contains "$(report -p "$PROFILE")" "$OUTSIDE/seqpacket"
    holds -p "$PROFILE" -- read "$OUTSIDE/canary"
    holds -p "$PROFILE" -- replace "$OUTSIDE/seqpacket"
}

@test "flipping an address during connect never reaches an outside socket" {
    mkdir ../a ../b
    serving serve unix ../b
    # The allowed half of the race needs a server too.
    exec 7> >(serve unix ../a >/dev/null 3>&-)
    eventually test -S ../a/dgram
    run -0 box --write ../a --read ../b -- race connect ../a/stream ../b/stream
    exec 7>&-
    ((output > 0))
    equal "$(received)" ""
    race connect ../a/stream ../b/stream
    equal "$(received)" connection
}
