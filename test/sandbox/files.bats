#!/usr/bin/env bats
# What the command can read and write, and which rule decides.

load ../common
load ../boundary

@test "a file outside the workspace cannot be read by any name" {
    holds -- read "$OUTSIDE/canary"
}

@test "a file outside the workspace cannot be written, replaced or created" {
    holds -- write,replace "$OUTSIDE/canary"
    holds -- create "$OUTSIDE/new"
}

@test "a directory outside the workspace cannot be listed" {
    denied -- 'ls ../outside'
    lacks "$output" canary
    equal "$(ls ../outside)" canary
}

@test "a program outside the workspace runs only once it is readable" {
    cp /usr/bin/true "$OUTSIDE"
    denied -- '../outside/true || exit 1'
    box --read "$OUTSIDE" -- sh -c ../outside/true
}

@test "the real home is neither read nor changed" {
    files "$HOME/.ssh/id" "$HOME/.profile"
    holds -- read "$HOME/.ssh/id"
    box -- sh -c 'echo changed >~/.profile'
    equal "$(<"$HOME/.profile")" canary
    sh -c 'echo changed >~/.profile'
    equal "$(<"$HOME/.profile")" changed
}

@test "setting HOME to the real home grants nothing" {
    files "$HOME/.profile"
    policy '"home": "real"'
    equal "$(box -p "$PROFILE" -- printenv HOME)" "$HOME"
    denied -p "$PROFILE" -- 'cat ~/.profile'
    lacks "$output" canary
    equal "$(sh -c 'cat ~/.profile')" canary
}

@test "a readable path cannot be changed" {
    equal "$(box --read "$OUTSIDE" -- cat "$OUTSIDE/canary")" canary
    holds --read "$OUTSIDE" -- write,replace "$OUTSIDE/canary"
    holds --read "$OUTSIDE" -- create "$OUTSIDE/new"
}

@test "host.read reads everything and writes nothing" {
    policy '"host": {"read": "allow"}'
    files "$HOME/.profile"
    equal "$(box -p "$PROFILE" -- cat "$OUTSIDE/canary" "$HOME/.profile")" $'canary\ncanary'
    holds -p "$PROFILE" -- write,replace "$OUTSIDE/canary" "$HOME/.profile"
    holds -p "$PROFILE" -- create "$OUTSIDE/new"
}

@test "a read-only workspace cannot be changed" {
    profile '{"workspace": {"read": "allow"}}'
    files file
    equal "$(box -p "$PROFILE" -- cat file)" canary
    holds -p "$PROFILE" -- metadata,write,replace file
    holds -p "$PROFILE" -- create new
}

@test "granting one file grants neither its neighbours nor its directory" {
    files "$OUTSIDE/granted"
    box --write "$OUTSIDE/granted" -- sh -c 'echo changed >../outside/granted'
    equal "$(<"$OUTSIDE/granted")" changed
    holds --write "$OUTSIDE/granted" -- read,write "$OUTSIDE/canary"
    holds --write "$OUTSIDE/granted" -- create "$OUTSIDE/new"
}

@test "granting a directory does not grant one whose name only starts the same" {
    mkdir "$ROOT/out"
    holds --write "$ROOT/out" -- read,metadata,write "$OUTSIDE/canary"
}

@test "the most specific rule wins, in any order" {
    files a/file a/b/file a/b/c/file a/b/c/d/file
    local rules='[{"path": "a", "write": "deny"}, {"path": "a/b", "write": "allow"},
        {"path": "a/b/c", "read": "deny"}, {"path": "a/b/c/d", "read": "allow"}]' order
    for order in . reverse; do
        policy "\"paths\": $(jq "$order" <<<"$rules")"
        files a/b/file a/b/c/d/file
        box -p "$PROFILE" -- sh -c 'cat a/file a/b/c/d/file >a/b/file'
        equal "$(<a/b/file)" "$(cat a/file a/b/c/d/file)"
        holds -p "$PROFILE" -- write a/file a/b/c/file a/b/c/d/file
        holds -p "$PROFILE" -- read a/b/c/file
        files a/file
    done
}

@test "the stricter rule wins a tie, in any order" {
    files dir/file
    local allow='{"path": "dir", "write": "allow"}' deny='{"path": "./dir/", "write": "deny"}' rules
    for rules in "$allow, $deny" "$deny, $allow"; do
        policy "\"paths\": [$rules]"
        holds -p "$PROFILE" -- write dir/file
    done
}

@test "a deny holds inside host.read and host.write" {
    files "$ROOT/other/file"
    policy '"host": {"read": "allow", "write": "allow"},
        "paths": [{"path": "../outside", "read": "deny"}]'
    box -p "$PROFILE" -- sh -c 'echo changed >../other/file'
    equal "$(<"$ROOT/other/file")" changed
    holds -p "$PROFILE" -- read,metadata,write,replace "$OUTSIDE/canary"
}

@test "the default profile hides the environment files at the top of the workspace only" {
    files .env .env.local .env.test.local .env.example sub/.env
    equal "$(box -- cat .env.example sub/.env)" $'canary\ncanary'
    holds -- read,write,replace .env .env.local .env.test.local
}

@test "a hide glob covers what it matches and nothing else" {
    local hidden=(top.key a/b/deep.key .dot/.dot.key one.pem secrets/sub/file id_1)
    local visible=(a/key a/b/deep.keys a/two.pem secrets.txt id_12)
    files "${hidden[@]}" "${visible[@]}"
    policy '"hide": ["**/*.key", "*.pem", "secrets", "id_?"]'
    equal "$(box -p "$PROFILE" -- cat "${visible[@]}")" "$(cat "${visible[@]}")"
    contains "$(row glob-deny -p "$PROFILE")" launch
    holds -p "$PROFILE" -- read,write "${hidden[@]}"
}

@test "hide beats a more specific allow" {
    files secrets/sub/file
    policy '"hide": ["secrets"], "paths": [{"path": "secrets/sub", "write": "allow"}]'
    holds -p "$PROFILE" -- read,write secrets/sub/file
}

@test "hide reaches into granted paths outside the workspace" {
    files "$OUTSIDE/plain"
    equal "$(box --read "$OUTSIDE" --hide "$OUTSIDE/can*" -- cat "$OUTSIDE/plain")" canary
    holds --read "$OUTSIDE" --hide "$OUTSIDE/can*" -- read "$OUTSIDE/canary"
}

@test "the command cannot make a hidden file readable" {
    files .env
    denied -- 'chmod 644 .env; cat .env'
    lacks "$output" canary
    holds -- metadata .env
}

@test "a granted directory that one run replaced with a symlink grants nothing to the next" {
    mkdir -p cache deep/outside
    box -- sh -c 'rm -r cache deep && ln -s ../outside cache && ln -s .. deep'
    local path rule
    for path in cache deep/outside; do
        equal "$(<"$path/canary")" canary
        for rule in '"read": "allow"' '"write": "allow", "optional": true'; do
            policy "\"paths\": [{\"path\": \"$path\", $rule}]"
            run -123 box -p "$PROFILE" -- cat "$path/canary"
            contains "$output" "${path%/*}"
            lacks "$output" canary
        done
    done
}

@test "a path to create is not made through a planted symlink" {
    ln -s ../outside cache
    policy '"paths": [{"path": "cache/new", "write": "allow", "create": true}]'
    run -123 box -p "$PROFILE" -- true
    equal "$(ls "$OUTSIDE")" canary
}

@test "toolchains under the home directory run, and their credentials stay unreadable" {
    local secrets=("$HOME"/{.cargo/credentials{,.toml},.npmrc,.pypirc,.netrc,.git-credentials}
        "$HOME"/{.m2/settings.xml,.gradle/gradle.properties,.gem/credentials,.config/pip/pip.conf})
    local tools=("$HOME"/{.cargo/bin,.rustup/toolchains/a,.pyenv/versions/a,.nvm/versions/a}/tool)
    local tool
    files "${secrets[@]}" "${tools[@]}"
    for tool in "${tools[@]}"; do
        install /usr/bin/true "$tool"
    done
    box -- sh -ec "$(printf '"%s"\n' "${tools[@]}")"
    refused box -- attempt open-to-read "${secrets[@]}"
    allowed attempt open-to-read "${secrets[@]}"
    holds -- metadata,write "${tools[@]}"
}

@test "a planted repository does not make a planted symlink trusted" {
    mkdir build
    box --write build -- sh -ec 'rmdir build; ln -s ../outside build
        echo "gitdir: ." >.git; mkdir objects; touch HEAD; echo "worktree = ." >config'
    run -123 box --write build -- cat build/canary
    contains "$output" "$WS/build"
    lacks "$output" canary
}

@test "a deny around a planted symlink does not make it trusted" {
    mkdir -p sub/build
    box -- sh -ec 'rmdir sub/build; ln -s ../../outside sub/build
        mkdir -p .git/hooks; ln -s ../../sub .git/hooks/planted'
    policy '"git": "commit"'
    run -123 box -p "$PROFILE" --write sub/build -- cat sub/build/canary
    contains "$output" "$WS/sub/build"
    lacks "$output" canary
}

@test "a planted symlink that hides the working directory is traced to its pattern" {
    box -- ln -s . .env.planted.local
    run -123 box -- touch started
    contains "$output" symlink hide
    lacks "$output" --read
    [[ ! -e started ]]
}

@test "a directory that cannot be read cannot be watched for names" {
    allowed box -- attempt watch "$WS"
    allowed box --read "$OUTSIDE" -- attempt watch "$OUTSIDE"
    refused box -- attempt watch "$OUTSIDE"
    allowed attempt watch "$OUTSIDE"
}

@test "the attributes of an unreadable file are invisible, or the report says that they are not" {
    setfattr -n user.note -v secret "$OUTSIDE/canary"
    if on_rung1; then
        denied -- 'getfattr -n user.note ../outside/canary'
        lacks "$output" secret
    else
        contains "$(report)" "extended attributes and link target stay visible"
    fi
}
