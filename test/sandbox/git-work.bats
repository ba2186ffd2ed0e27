#!/usr/bin/env bats
# git works inside, and the repository looks untouched from outside.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load jobs

# repository DIRECTORY: one commit of one file.
repository() {
    git init -q -b main "$1"
    git -C "$1" config user.name Tester
    git -C "$1" config user.email tester@example.test
    echo one >"$1/file"
    git -C "$1" add file
    git -C "$1" commit -qm "first in ${1##*/}"
}

setup() {
    make_fixtures
    repository "$WS"
    profile '{"extends": ["default"], "git": "commit"}'
}

@test "the host sees the same workspace before, during and after a run, however it ends" {
    # find too, because git overlooks empty directories and its own.
    state() {
        git status --porcelain --ignored --untracked-files=all
        find . -printf '%p %y %m\n' | sort
    }
    echo secret >.env
    git add .env
    echo secret >.env.local
    rm -r .git/hooks
    profile '{"extends": ["default"], "git": "commit",
              "paths": [{"path": "absent", "write": "deny"}, {"path": "not/there", "write": "deny"}]}'
    local before
    before=$(state)
    for signal in TERM KILL; do
        start -p "$PROFILE" -- sh -c 'echo ready; exec sleep 100'
        equal "$(state)" "$before"
        stop "$signal"
        equal "$(state)" "$before"
    done
}

@test "the default profile lets git read the repository, but not commit" {
    local script='git status --short; git log --oneline; git diff; git blame -s file'
    echo two >>file
    run -0 box -- sh -ec "$script"
    equal "$output" "$(sh -ec "$script")"
    denied -- 'git commit -am second'
    equal "$(git rev-list --count HEAD)" 1
    git commit -am second
}

EVERYDAY_GIT='
    git switch -c topic; echo two >new; git add new; git commit -m second
    git switch -; echo three >>file; git stash; git stash pop; git commit -am third
    git rebase topic; git tag v1'

@test "with git: commit, branches, stashes, rebases, tags and gc work" {
    touch .env
    box -p "$PROFILE" -- sh -ec "$EVERYDAY_GIT; git gc"
    equal "$(git log --format=%s v1 | xargs)" "third second first in ws"
    git fsck --strict
}

@test "with git: commit, the repository's hooks run" {
    printf '#!/bin/sh\necho hooked >>"$1"\n' >.git/hooks/commit-msg
    chmod +x .git/hooks/commit-msg
    box -p "$PROFILE" -- git commit --allow-empty -m second
    contains "$(git log -1 --format=%B)" hooked
}

@test "git makes and clones repositories in the workspace" {
    box -- sh -ec 'git init fresh; git clone . copy; git -C copy config core.abbrev 9'
    equal "$(<copy/file)" one
    equal "$(git -C copy config core.abbrev)" 9
}

@test "git reads and commits in a linked worktree, and the main one stays out of reach" {
    git worktree add -q "$ROOT/linked"
    cd "$ROOT/linked"
    equal "$(box -- git log --format=%s)" "first in ws"
    box -p "$PROFILE" -- sh -ec "$EVERYDAY_GIT"
    equal "$(git log --format=%s v1 | xargs)" "third second first in ws"

    denied -p "$PROFILE" -- 'cat "$1"' "$WS/file"
    equal "$(<"$WS/file")" one
    denied -p "$PROFILE" -- 'git config core.abbrev 9'
    lacks "$(<"$WS/.git/config")" abbrev
    git config core.abbrev 9
}

@test "an edited .git pointer grants nothing" {
    local other=$OUTSIDE/other
    repository "$other"
    git -C "$other" worktree add -q "$OUTSIDE/theirs"
    git worktree add -q "$ROOT/linked"
    cd "$ROOT/linked"
    # A record inside the workspace that does point back, and names the other repository.
    mkdir forged
    cp "$other/.git/HEAD" forged
    echo "$PWD/.git" >forged/gitdir
    echo "$other/.git" >forged/commondir

    for target in "$other/.git" "$other/.git/worktrees/theirs" ../outside/other/.git "$OUTSIDE" forged; do
        echo "gitdir: $target" >.git
        denied -p "$PROFILE" -- 'cat "$1/HEAD" || touch "$1/new" || cat "$2"' \
            "$other/.git" "$OUTSIDE/canary"
        [[ ! -e $other/.git/new ]]
    done
    equal "$(git log --format=%s)" "first in other"
}

@test "git gc prunes no other worktree, although it cannot see them" {
    local script='echo started; git -c gc.worktreePruneExpire=now gc; git worktree prune'
    git worktree add -q "$ROOT/linked"
    git worktree add -q "$OUTSIDE/theirs"
    git -C "$OUTSIDE/theirs" switch -q --detach
    git -C "$OUTSIDE/theirs" commit -q --allow-empty -m detached
    local before
    before=$(find .git/worktrees/theirs | sort)
    for directory in "$WS" "$ROOT/linked"; do
        cd "$directory"
        run box -p "$PROFILE" -- sh -c "$script"
        equal "${lines[0]}" started
        cd "$WS"
        equal "$(find .git/worktrees/theirs | sort)" "$before"
        equal "$(git -C "$OUTSIDE/theirs" log -1 --format=%s)" detached
    done

    mv "$OUTSIDE/theirs" "$OUTSIDE/unseen"
    sh -c "$script"
    [[ ! -e .git/worktrees/theirs ]]
}

@test "git add -A stages a hidden file neither as empty nor as deleted" {
    mkdir keys
    echo committed | tee .env >keys/tracked
    git add -A
    git commit -qm secrets
    echo edited | tee .env keys/tracked .env.local >keys/untracked
    for command in 'add -A' 'add -A --ignore-errors' 'commit -am everything'; do
        run box -p "$PROFILE" --hide keys -- sh -c "echo started; git $command"
        equal "${lines[0]}" started
        equal "$(git diff --cached --name-status; git log -1 --format=%s)" secrets
    done
    git add -A
    equal "$(git diff --cached --name-only | wc -l)" 4
}
