#!/usr/bin/env bats
# File systems that ignore letter case, where another spelling can pass by a deny.

load ../common
load ../boundary
load guest

# on_each COMMAND...: runs it in a new workspace on each such file system.
on_each() {
    local top
    for top in /mnt/vfat /mnt/casefold/folded; do
        cd "$(mktemp -d "$top/ws.XXXXXX")" || return
        echo "on $top"
        files notes
        [[ -e NOTES ]]
        "$@"
    done
}

# cleared GUARANTEE: the profile loses it, so the command never starts.
cleared() {
    lacks "$(claimed -p "$PROFILE")" "$1"
    run -122 box -p "$PROFILE" -- touch started
    contains "$output" "$1" "letter case"
    [[ ! -e started ]]
}

works() {
    contains "$(claimed -p "$PROFILE")" read-boundary write-boundary
    box -p "$PROFILE" -- cp NOTES copy
    equal "$(<copy)" canary
}

@test "a workspace with no deny keeps its guarantees" {
    policy '"paths": []'
    on_each works
}

@test "a read deny clears read-boundary" {
    policy '"hide": ["notes"]'
    on_each cleared read-boundary
}

@test "a write deny clears write-boundary, whether or not its path exists" {
    local path
    for path in notes absent; do
        policy '"paths": [{"path": "'"$path"'", "write": "deny"}]'
        on_each cleared write-boundary
    done
}

@test "a deny in another spelling than the file's clears its guarantee too" {
    policy '"paths": [{"path": "NOTES", "read": "deny"}]'
    on_each cleared read-boundary
}

@test "an absent deny at the top of such a file system clears write-boundary" {
    cd /mnt/vfat
    policy '"paths": [{"path": "absent", "write": "deny"}]'
    cleared write-boundary
}

@test "an absent deny in the first directory that folds case clears write-boundary" {
    cd /mnt/casefold/folded
    policy '"paths": [{"path": "absent", "write": "deny"}]'
    cleared write-boundary
}
