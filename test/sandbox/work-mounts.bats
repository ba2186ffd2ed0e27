#!/usr/bin/env bats
# Hosts with awkward mounts, staged in namespaces of the test's own.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the namespaces

load ../common

setup() {
    make_fixtures
    needs "user namespaces are refused" unshare -Urmn true
    export ROOT OUTSIDE
    export -f box
}

# on_host SET_UP COMMAND...: runs the command in new namespaces, after the shell script.
on_host() {
    unshare -Urmn bash -ec "$1"'; "$@"' bash "${@:2}"
}

# resolve LINK COMMAND...: with /etc/resolv.conf linking there, and a name server on the loopback.
resolve() {
    mkdir -p "$ROOT/etc"
    cp /etc/{passwd,group,ld.so.cache} "$ROOT/etc"
    echo 'hosts: dns' >"$ROOT/etc/nsswitch.conf"
    ln -sfn "$1" "$ROOT/etc/resolv.conf"
    on_host '
        ip link set lo up
        mount -t tmpfs run /run
        mkdir -p /run/systemd/resolve /run/resolvconf
        echo nameserver 127.0.0.53 >/run/systemd/resolve/stub-resolv.conf
        echo canary >/run/systemd/neighbour
        ln -s ../systemd/resolve/stub-resolv.conf /run/resolvconf/resolv.conf
        ln -s systemd/resolve /run/linked
        mount --bind "$ROOT/etc" /etc' \
        python3 "$BATS_TEST_DIRNAME/../fixtures/work-dns.py" 192.0.2.7 "$ROOT/queries" \
        bash -c '"$@"' bash "${@:2}"
}

@test "names resolve when resolv.conf is a symlink into /run" {
    profile '{"extends": ["default"], "network": "allow"}'
    for link in /run/systemd/resolve/stub-resolv.conf ../run/systemd/resolve/stub-resolv.conf \
        /run/resolvconf/resolv.conf /run/linked/stub-resolv.conf; do
        : >"$ROOT/queries"
        run -0 resolve "$link" box -p "$PROFILE" -- getent hosts service.test
        contains "$output" 192.0.2.7
        grep -qx service.test "$ROOT/queries"
    done
}

@test "following resolv.conf opens nothing else in /run" {
    local link=/run/systemd/resolve/stub-resolv.conf
    profile '{"extends": ["default"], "network": "allow"}'
    run -1 resolve "$link" box -p "$PROFILE" -- cat /etc/resolv.conf /run/systemd/neighbour
    contains "$output" nameserver
    lacks "$output" canary
    equal "$(resolve "$link" cat /run/systemd/neighbour)" canary
}

@test "a dangling resolv.conf does not stop a run" {
    profile '{"extends": ["default"], "network": "allow"}'
    equal "$(resolve /run/absent box -p "$PROFILE" -- echo started)" started
}

# submount DIRECTORY OPTIONS COMMAND...: with $ROOT/disk mounted on the directory.
submount() {
    mkdir -p "$ROOT/disk" "$1"
    echo original >"$ROOT/disk/file"
    on_host 'mount --bind -o "$2" "$ROOT/disk" "$1"; shift 2' "$@"
}

# read_only_submount DIRECTORY OPTIONS FLAG...
read_only_submount() {
    local script='cd "$1"; cat file; chmod 700 file; touch new; echo changed >file'
    equal "$(submount "$1" "$2" box "${@:3}" -- sh -c "$script" sh "$1")" original
    equal "$(cat "$ROOT"/disk/*; find "$ROOT/disk" -type f -perm 700)" original

    submount "$1" "$2" sh -c "$script" sh "$1"
    equal "$(<"$ROOT/disk/file")" changed
    rm -r "$ROOT/disk"
}

@test "a submount of a read-only tree is read-only, whatever its locked flags" {
    for options in nosuid nosuid,nodev,noexec nosuid,nosymfollow; do
        read_only_submount "$OUTSIDE/deep/my disk" "$options" --read "$OUTSIDE"
    done
}

@test "a submount is read-only under host.read" {
    profile '{"extends": ["default"], "host": {"read": "allow"}}'
    read_only_submount "$OUTSIDE/disk" nosuid,nodev -p "$PROFILE"
}

@test "a submount of a write-denied directory in the workspace is read-only" {
    profile '{"extends": ["default"], "paths": [{"path": "vendor", "write": "deny"}]}'
    read_only_submount "$WS/vendor/disk" nosuid,nodev -p "$PROFILE"
}

@test "a submount of the workspace is writable" {
    touch .env
    submount "$WS/disk" nosuid,nodev box -- sh -c 'echo changed >disk/file'
    equal "$(<"$ROOT/disk/file")" changed
}

@test "a workspace that the host mounted read-only starts" {
    mkdir "$ROOT/mounted"
    run -0 submount "$ROOT/mounted" ro,nosuid \
        box --workspace "$ROOT/mounted" --chdir "$ROOT/mounted" -- cat file
    equal "$output" original
}
