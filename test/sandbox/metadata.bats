#!/usr/bin/env bats
# Modes, owners, times, attributes and flags, which Landlock does not cover.
# shellcheck disable=SC2016 # the sandboxed shell expands these

load ../common
load ../boundary

# changes_apply [FLAG...]: the usual tools, then every call, change a file in the workspace.
changes_apply() {
    files file dir/file
    box "$@" -- sh -ec 'truncate -s 3 file; chmod 604 file; chown "$(id -u):$(id -g)" file
        setfattr -n user.note -v kept file; touch -d @86400 file'
    equal "$(stat -c '%s %a %Y' file)" "3 604 86400"
    equal "$(getfattr --only-values -n user.note file)" kept
    outcomes 'ok|ENOSYS' box "$@" -- attempt metadata file dir
    equal "$(stat -c %a file dir)" $'750\n750'
}

@test "metadata changes work in the workspace" {
    changes_apply
}

@test "metadata changes work beside protected paths" {
    files .env dir/secret
    changes_apply --hide dir/secret
}

@test "metadata outside the sandbox cannot be changed" {
    holds -- metadata,flags "$OUTSIDE/canary"
}

@test "the metadata of a readable file or directory cannot be changed" {
    holds --read "$OUTSIDE" -- metadata,flags "$OUTSIDE/canary" "$OUTSIDE"
}

@test "host.read changes no metadata, not even of the workspace's parent" {
    policy '"host": {"read": "allow"}'
    holds -p "$PROFILE" -- metadata,flags "$OUTSIDE/canary" "$HOME"
    refused box -p "$PROFILE" -- attempt metadata,flags "$ROOT"
    allowed attempt metadata "$ROOT"
}

@test "the metadata of a protected path in the workspace cannot be changed" {
    files vendor/file lock
    policy '"paths": [{"path": "vendor", "write": "deny"}, {"path": "lock", "write": "deny"}]'
    holds -p "$PROFILE" -- metadata,flags vendor/file vendor lock
}

@test "changing a symlink itself leaves its read-only target alone" {
    ln -s "$OUTSIDE/canary" link
    local before
    before=$(snapshot "$OUTSIDE")
    box --read "$OUTSIDE" -- touch -h -d @86400 link
    equal "$(stat -c %Y link)" 86400
    equal "$(snapshot "$OUTSIDE")" "$before"
}

@test "sbx lends the command no privilege to give a file away" {
    files file
    denied -- 'chown 4242:4242 file'
    equal "$(stat -c %u file)" "$EUID"
    ((EUID != 0)) || chown 4242:4242 file
}

# leaves_no MODE BIT: no way gives a file that bit, whether or not a hidden file is near.
leaves_no() {
    local neighbour
    for neighbour in plain .env; do
        rm -f ./*
        files "$neighbour"
        refused box -- attempt set-id "$1"
        equal "$(find . -type f -perm "-$2")" ""
    done
    allowed attempt set-id "$1"
    [[ -n $(find . -type f -perm "-$2") ]]
}

@test "the command cannot leave a setuid program" {
    leaves_no 4755 u+s
}

@test "the command cannot leave a setgid program" {
    leaves_no 2755 g+s
}

@test "a directory can be made setgid, for sharing" {
    box -- sh -c 'mkdir shared && chmod g+s shared'
    [[ -g shared ]]
}
