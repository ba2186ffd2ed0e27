#!/usr/bin/env bats
# Everyday work on files, also beside the paths that a profile protects.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common

# Protected paths at the top of the workspace and further down, where they split it most.
protect_some_paths() {
    mkdir -p a/deep/vendor b
    touch .env a/deep/secret.key
    profile '{"extends": ["default"], "hide": ["**/*.key"],
              "paths": [{"path": "a/deep/vendor", "write": "deny"},
                        {"path": "b/absent", "write": "deny"}]}'
}

# Python, because mv would answer EXDEV with a copy.
move_and_link_everywhere() {
    box "$@" -- python3 -c '
import itertools, os
os.mkdir("new")
for source, target in itertools.permutations([".", "a", "a/deep", "b", "new"], 2):
    open(f"{source}/file", "w").close()
    os.mkdir(f"{source}/directory")
    os.link(f"{source}/file", f"{target}/link")
    os.rename(f"{source}/file", f"{target}/file")
    os.rename(f"{source}/directory", f"{target}/directory")
    assert os.path.samefile(f"{target}/file", f"{target}/link")
    os.remove(f"{target}/file")
    os.rmdir(f"{target}/directory")
    os.replace(f"{target}/link", "last")'
    [[ -f last ]]
}

@test "rename and link work across the directories of the workspace" {
    mkdir -p a/deep b
    move_and_link_everywhere
}

@test "rename and link work across directories that hold protected paths" {
    protect_some_paths
    move_and_link_everywhere -p "$PROFILE"
}

@test "files made beside protected paths come out as they do without sbx" {
    protect_some_paths
    local script='
        umask 027
        echo one >file; echo two >>file; sed -i s/one/1/ file; cat file
        (set -C; echo again >file) 2>/dev/null || echo exists
        mkdir -p tree/sub; cp -p file tree/sub; ln -s tree/sub link; mkfifo fifo
        tar cf archive tree; rm -r tree; tar xf archive; cat link/file
        chmod 604 file; truncate -s 1 file; touch -d @1000 file; flock file true
        rmdir tree 2>/dev/null || echo full
        stat -c "%n %A %U" file tree tree/sub/file link fifo; stat -c "%s %Y" file
        rm -r file tree link fifo archive'
    for directory in . a/deep b; do
        run -0 box -p "$PROFILE" --chdir "$directory" -- sh -ec "$script"
        equal "$output" "$(cd "$directory" && sh -ec "$script")"
    done
}

@test "mktemp makes private files and directories that can hold programs" {
    run -0 box -- sh -ec 'file=$(mktemp); directory=$(mktemp -d)
        cp /bin/echo "$directory"; "$directory/echo" "$file" >"$file"; cat "$file"'
    [[ $output == /* && ! -e $output ]]
}

@test "literal /tmp and /var/tmp are writable and private on rung 1, and closed on rung 2" {
    for directory in /tmp /var/tmp /dev/shm; do
        if on_rung1 || [[ $directory == /dev/shm ]]; then
            run -0 box -- mktemp -p "$directory"
            [[ $output == "$directory"/* && ! -e $output ]]
        else
            denied -- 'mktemp -p "$1"' "$directory"
            rm "$(mktemp -p "$directory")"
            contains "$(row runtime-baseline)" TMPDIR
        fi
    done
}

@test "a workspace under /tmp works beside the temporary directory" {
    ln -s "$(mktemp -d /tmp/sbx-test.XXXXXX)" "$ROOT/under-tmp"
    mkdir "$ROOT/under-tmp/ws"
    cd -P "$ROOT/under-tmp/ws"
    echo canary >../neighbour
    unset TMPDIR
    box -- sh -ec 'file=$(mktemp); pwd >"$file"; mv "$file" where'
    equal "$(<where)" "$PWD"
    denied -- 'cat ../neighbour'
    lacks "$output" canary
    equal "$(<../neighbour)" canary
    if on_rung1; then
        run -0 box -- mktemp -p /tmp
        [[ ! -e $output ]]
    fi
}

teardown() {
    [[ ! -L $ROOT/under-tmp ]] || rm -r "$(readlink "$ROOT/under-tmp")"
}

@test "a workspace in the home works beside the private home" {
    mkdir -p "$HOME/src/project"
    cd "$HOME/src/project"
    box -- sh -ec 'mkdir "$HOME/.cache"; pwd >"$HOME/.cache/where"; cp "$HOME/.cache/where" .'
    equal "$(<where)" "$PWD"
    [[ ! -e $HOME/.cache ]]
}

@test "symlinked dotfiles start fine, and stay protected under both names" {
    mkdir dotfiles
    echo secret >dotfiles/env
    echo original >dotfiles/rc
    ln -s dotfiles/env .env
    ln -s "$WS/dotfiles/rc" .rc
    profile '{"extends": ["default"], "paths": [{"path": ".rc", "write": "deny"}]}'

    equal "$(box -p "$PROFILE" -- cat .rc)" original
    local scripts=('cat .env' 'cat dotfiles/env' 'echo changed >.rc' 'echo changed >dotfiles/rc'
        'rm .rc' 'ln -sfn elsewhere .rc' 'mv .env moved' 'mv dotfiles renamed')
    for script in "${scripts[@]}"; do
        denied -p "$PROFILE" -- "$script"
        lacks "$output" secret
    done
    equal "$(cat .env .rc)" $'secret\noriginal'
    equal "$(readlink .env .rc)" "dotfiles/env"$'\n'"$WS/dotfiles/rc"
    printf '%s\n' "${scripts[@]}" | sh -e
}

@test "hidden names that link outside, to nothing or to themselves do not stop a run" {
    ln -s "$OUTSIDE/canary" .env
    ln -s nowhere .env.local
    ln -s .env.loop.local .env.loop.local
    equal "$(box -- echo started)" started
    denied --read "$OUTSIDE" -- 'cat .env'
    lacks "$output" canary
    equal "$(<.env)" canary
}

@test "a granted dotfile that links into a dotfiles directory reads by its usual name" {
    mkdir "$HOME/dotfiles"
    echo settings >"$HOME/dotfiles/toolrc"
    echo secret >"$HOME/dotfiles/netrc"
    ln -s dotfiles/toolrc "$HOME/.toolrc"
    equal "$(box --read "$HOME/.toolrc" -- cat "$HOME/.toolrc")" settings
    denied --read "$HOME/.toolrc" -- 'cat "$1"' "$HOME/dotfiles/netrc"
    lacks "$output" secret
    equal "$(<"$HOME/dotfiles/netrc")" secret
}

@test "a workspace and a home that are reached through symlinks work" {
    ln -s ws "$ROOT/ws-link"
    ln -s home "$ROOT/home-link"
    cd "$ROOT/ws-link"
    HOME=$ROOT/home-link box --workspace "$PWD" -- \
        sh -ec 'touch "$HOME/file" relative "$1/absolute"' sh "$PWD"
    [[ -e $WS/relative && -e $WS/absolute && ! -e $HOME/file ]]
}

@test "hiding a directory of 10,000 files costs as much as hiding an empty one" {
    needs "strace is not installed" command -v strace
    rules() {
        strace -fqq -o "$ROOT/trace" -e trace=mount,move_mount,landlock_add_rule \
            sbx run -q --backend "$BACKEND" --hide "$1" -- true
        grep -cE '(mount|landlock_add_rule)\(' "$ROOT/trace"
    }
    mkdir cache
    local few
    few=$(rules cache)
    (cd cache && seq 10000 | xargs touch)
    for glob in cache '**/cache' 'cache/**'; do
        equal "$(rules "$glob")" "$few"
        denied --hide "$glob" -- 'cat cache/5000'
    done
    box -- cat cache/5000
}

@test "paths may hold spaces, accents, glob characters and bytes that are not UTF-8" {
    for name in 'two words' 'café' 'a*' 'a[bc]' 'a?' 'a\b' 'a,b:c' $'new\nline' $'\xff'; do
        mkdir "$ROOT/$name" "$OUTSIDE/$name"
        cd "$ROOT/$name"
        echo secret >.env
        echo "$name" >"$OUTSIDE/$name/$name"
        box --read "$OUTSIDE/$name" -- cp "$OUTSIDE/$name/$name" .
        equal "$(<"$name")" "$name"
        denied -- 'cat .env'
        lacks "$output" secret
        equal "$(<.env)" secret
        report | jq -e .level
    done
}

@test "glob characters in a granted path stand for themselves" {
    mkdir "$OUTSIDE"/{'a*','a[bc]',ab}
    profile "{\"extends\": [\"default\"], \"paths\": [{\"path\": \"$OUTSIDE/a[bc]\", \"write\": \"allow\"}]}"
    box -p "$PROFILE" --write "$OUTSIDE/a*" -- touch "$OUTSIDE"/{'a*','a[bc]'}/file
    denied -p "$PROFILE" --write "$OUTSIDE/a*" -- 'touch "$1"' "$OUTSIDE/ab/file"
    equal "$(find "$OUTSIDE" -name file | wc -l)" 2
    touch "$OUTSIDE/ab/file"
}
