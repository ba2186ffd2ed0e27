#!/usr/bin/env bats
# Finding, reading, merging and refusing profiles.
# shellcheck disable=SC2016 # variables in single quotes are for sbx or the sandbox to expand
# shellcheck disable=SC2154 # bats' `run` sets stderr

load ../common
load refusals

fingerprint() {
    sbx explain --json "$@" | jq -er .fingerprint
}

# same_policy JSON...: all the profiles have one fingerprint.
same_policy() {
    local first json
    profile "$1"
    first=$(fingerprint "$PROFILE")
    for json in "${@:2}"; do
        profile "$json"
        equal "$(fingerprint "$PROFILE")" "$first" || fail "for: $json"
    done
}

# setting FILE VALUE [MEMBERS]: saves a working profile that sets $WHO.
setting() {
    mkdir -p "$(dirname "$1")"
    echo "{\"workspace\": {\"write\": \"allow\"}, \"env\": {\"set\": {\"WHO\": \"$2\"}}${3:+, $3}}" >"$1"
}

who() {
    sbx run -q "$@" -- sh -c 'echo "${WHO-nobody}"'
}

@test "a value with a slash or ending in .json is a file, and any other is a name" {
    setting team local-bare
    setting team.json local-json
    setting "$HOME/.config/sbx/profiles/team.json" home
    setting "$ROOT/xdg/sbx/profiles/team.json" xdg
    equal "$(who -p ./team) $(who -p team.json) $(who -p team)" "local-bare local-json home"
    equal "$(XDG_CONFIG_HOME=$ROOT/xdg who -p team)" xdg
}

@test "a user's profile comes before the built-in of its name" {
    setting "$HOME/.config/sbx/profiles/default.json" user
    equal "$(who) $(who -p default)" "user user"
}

@test "nothing is picked up from the working directory unasked" {
    for file in default default.json sbx.json .sbx.json sbx/profiles/default.json; do
        setting "$file" planted
    done
    for config in "" . "$ROOT/absent"; do
        equal "$(XDG_CONFIG_HOME=$config who)" nobody
    done
}

@test "a profile can come from a pipe" {
    setting p.json piped
    equal "$(who -p <(cat p.json))" piped
}

@test "-p replaces the default profile, and extends builds on it" {
    echo secret >.env
    setting p.json plain
    equal "$(sbx run -q -p p.json -- cat .env)" secret
    setting p.json extended '"extends": ["default"]'
    run -1 sbx run -q -p p.json -- sh -c 'echo "$WHO"; cat .env'
    equal "${lines[0]}" extended
    lacks "$output" secret
}

@test "scalars override in order: extends, the file, each -p, the shorthands" {
    setting a.json a
    setting b.json b
    setting own.json own '"extends": ["a.json"]'
    echo '{"extends": ["a.json", "b.json"]}' >both.json
    equal "$(who -p both.json) $(who -p own.json)" "b own"
    equal "$(who -p a.json -p b.json) $(who -p b.json -p a.json)" "b a"
    equal "$(who --env WHO=flag -p a.json)" flag
}

@test "objects merge by key, lists append, and [] clears an allow-list" {
    echo '{"extends": ["default"], "env": {"keep": ["A*"], "set": {"C": "c"}}}' >base.json
    echo '{"env": {"keep": ["B"], "set": {"D": "d"}}}' >more.json
    echo '{"env": {"keep": []}}' >clear.json
    export A1=a B=b
    equal "$(sbx run -q -p base.json -p more.json -- sh -c 'echo $A1$B$C$D')" abcd
    equal "$(sbx run -q -p base.json -p clear.json -p more.json -- sh -c 'echo $A1$B$C$D')" bcd
}

@test "[] never clears hide, paths or require" {
    echo '{"extends": ["default"], "hide": ["*.key"], "require": ["env-scrub"],
           "paths": [{"path": "vendor", "write": "deny"}]}' >"$ROOT/base.json"
    same_policy '{"extends": ["./base.json"]}' \
        '{"extends": ["./base.json"], "hide": [], "paths": [], "require": []}'
}

@test "extends is relative to its file, root to the working directory and paths to the workspace" {
    mkdir -p project/data "$ROOT/team"
    echo '{"extends": ["./inner.json"]}' >"$ROOT/team/outer.json"
    echo '{"workspace": {"root": "project", "read": "allow"},
           "paths": [{"path": "data", "write": "allow"}]}' >"$ROOT/team/inner.json"
    profile '{"extends": ["team/outer.json"]}'
    run -1 sbx run -q -p "$PROFILE" --chdir project -- touch data/file file
    equal "$(find . -type f)" ./project/data/file
}

@test "env.set expands the workspace, the home and the caller's variables" {
    profile '{"extends": ["default"], "env": {"set": {"A": "${WORKSPACE}/bin:${PATH}", "B": "${HOME}"}}}'
    equal "$(sbx run -q -p "$PROFILE" -- printenv A B)" "$WS/bin:$PATH"$'\n'"$HOME"
}

@test "an absent path is an error unless it is optional, created or write-denied" {
    invalid '{"paths": [{"path": "absent", "read": "allow"}]}' absent optional
    profile '{"extends": ["default"], "paths": [{"path": "skipped", "read": "allow", "optional": true},
        {"path": "~/.cache/tool", "write": "allow", "create": true}, {"path": "never", "write": "deny"}]}'
    contains "$(sbx explain --json "$PROFILE")" skipped
    sbx run -q -p "$PROFILE" -- touch "$HOME/.cache/tool/file"
    [[ -e $HOME/.cache/tool/file && ! -e skipped && ! -e never ]]
}

@test "the fingerprint ignores spelling, order, letter case, a byte-order mark and CRLF" {
    mkdir "$HOME/data"
    local paths='"paths": [{"path": "~/data", "read": "allow"}]'
    local rest='"workspace": {"read": "allow", "write": "allow"}, "network": "allow", "git": "read"'
    same_policy "{$paths, $rest}" "{$rest, $paths}" \
        $'\xef\xbb\xbf{\r\n'"$paths,"$'\r\n'"$rest"$'\r\n}\r' \
        "{${paths/allow/Allow}, ${rest//allow/ALLOW}}" \
        "{$paths, ${rest/\"git\": \"read\"/\"git\": \"READ\"}}" \
        "{${paths/\~/\$\{HOME\}}, $rest}" \
        "{${paths/\~\/data/../home/./data/}, $rest}" \
        "{$paths, ${rest/\"network\": \"allow\"/\"network\": \{\"access\": \"allow\"\}}}" \
        "{$paths, $rest, \"\$schema\": \"s\", \"version\": 1, \"description\": \"Café\"}" \
        "{$paths, $rest, \"command\": \"allow\", \"host\": {\"read\": \"deny\"}, \"home\": \"Isolated\"}"
    same_policy '{"env": {"set": {"A": "1", "B": "2"}}}' '{"env": {"set": {"B": "2", "A": "1"}}}'
}

@test "a guarantee's four spellings are one name" {
    same_policy '{"require": ["'{read-boundary,read_boundary,ReadBoundary,GuaranteeReadBoundary}'"]}'
    sbx explain -q --require read_boundary,ReadBoundary,GuaranteeReadBoundary
}

@test "the fingerprint is the same for a shorthand and its key, on any backend" {
    profile "{\"extends\": [\"default\"], \"hide\": [\"*.key\"], \"env\": {\"keep\": [\"CI\"]},
              \"paths\": [{\"path\": \"$OUTSIDE\", \"read\": \"allow\"}]}"
    local flags=(--hide '*.key' --env CI --read "$OUTSIDE")
    [[ $(fingerprint) =~ ^sha256:[0-9a-f]{64}$ ]]
    equal "$(fingerprint "${flags[@]}" --backend linux-rung2)" "$(fingerprint "${flags[@]}")"
    # The file itself is a protected path, so both sides name one.
    local by_key
    by_key=$(fingerprint "$PROFILE")
    profile '{"extends": ["default"]}'
    equal "$(fingerprint "$PROFILE" "${flags[@]}")" "$by_key"
}

@test "every change of policy changes the fingerprint" {
    local changes=('"version": 1' '"network": "allow"' '"host": {"read": "allow"}'
        '"workspace": {"write": "deny"}' '"workspace": {"root": "../outside"}' '"git": "commit"'
        '"hide": ["ab"]' '"hide": ["a", "b"]' '"home": "real"' '"env": {"keep": ["A"]}'
        '"env": {"set": {"A": "1"}}' '"env": {"set": {"A": "2"}}' '"require": ["process-boundary"]'
        '"min_level": "degraded"' '"syscalls": {"allow": ["perf"]}'
        '"paths": [{"path": "../outside", "read": "allow"}]'
        '"paths": [{"path": "../outside", "write": "allow"}]')
    for change in "${changes[@]}"; do
        profile "{\"extends\": [\"default\"], $change}"
        fingerprint "$PROFILE"
    done >"$ROOT/fingerprints"
    equal "$(sort -u "$ROOT/fingerprints" | wc -l)" "${#changes[@]}"
}

@test "broken JSON is refused with its line and cause" {
    invalid $'{\n"git": "read",\n}' :3 comma
    invalid $'{\n"hide": ["a",]}' :2 comma
    invalid $'{\n\n// why\n"git": "read"}' :3 comment
    invalid $'{\n/* why */ "git": "read"}' :2 comment
    invalid $'{"git": "read",\n"git": "commit"}' :2 git
    invalid $'{"env": {"set": {"TWICE": "1",\n"TWICE": "2"}}}' :2 TWICE
    invalid $'{\r\n"git": "read"\r\n"home": "real"}' :3
    invalid $'{}\n{}' :2
    invalid $'{\n"description": "\xff"}' :2
    invalid '{"hide": ["a\u0000b"]}' :1
    invalid '{"git": "read"' 'end of file'
    invalid "$(printf '[%.0s' {1..5000})" :1
}

@test "a file that is empty, not an object or not a file is refused" {
    invalid '' empty
    : >"$PROFILE"
    rejected 123 -p "$PROFILE"
    says profile.json empty
    invalid '[]' object
    invalid 'null' object
    rejected 123 -p "$OUTSIDE"
    says "$OUTSIDE" directory
    rejected 123 -p /dev/zero
    says /dev/zero
}

@test "an unknown key is refused with its place and the nearest key" {
    invalid '{"netwrok": "deny"}' netwrok 'did you mean' network
    invalid '{"Network": "deny"}' Network 'did you mean' network
    invalid '{"min-level": "full"}' min-level 'did you mean' min_level
    invalid '{"workspace": {"wirte": "deny"}}' workspace wirte 'did you mean' write
    invalid '{"paths": [{"path": ".", "read": "allow"}, {"path": ".", "optonal": true}]}' \
        'paths[1]' optonal 'did you mean' optional
    invalid '{"xylophone": 1}' xylophone
    lacks "$stderr" 'did you mean'
}

@test "a wrong type is refused with its place and the right type" {
    invalid '{"workspace": "allow"}' workspace object
    invalid '{"workspace": {"root": 1}}' workspace.root string
    invalid '{"hide": "*.key"}' hide list
    invalid '{"hide": ["a", null]}' 'hide[1]' string
    invalid '{"extends": "default"}' extends list
    invalid '{"paths": ["vendor"]}' 'paths[0]' object
    invalid '{"paths": [{"path": ".", "optional": "yes"}]}' 'paths[0].optional' true
    invalid '{"env": {"set": {"PORT": 80}}}' env.set PORT string
    invalid '{"host": {"read": true}}' host.read
    invalid '{"network": null}' network
}

@test "a wrong value is refused with its place and the choices" {
    invalid '{"host": {"read": "alow"}}' host.read alow allow
    invalid '{"git": "write"}' git write commit
    invalid '{"home": "fake"}' home fake isolated
    invalid '{"min_level": "max"}' min_level max full
    invalid '{"require": ["read-boundry"]}' 'require[0]' read-boundry read-boundary
    invalid '{"syscalls": {"allow": ["io_urng"]}}' syscalls.allow io_urng io-uring
    invalid '{"version": 2}' version
}

@test "entries that mean nothing or contradict themselves are refused" {
    invalid '{"paths": [{"read": "allow"}]}' 'paths[0]' path
    invalid '{"paths": [{"path": "", "read": "allow"}]}' 'paths[0]' empty
    invalid '{"paths": [{"path": ".", "read": "deny", "write": "allow"}]}' 'paths[0]' read write
    invalid '{"workspace": {"read": "gated", "write": "allow"}}' workspace read write
    invalid '{"paths": [{"path": "${HOEM}/data", "write": "deny"}]}' 'paths[0]' HOEM
    invalid '{"hide": [""]}' 'hide[0]' empty
    invalid '{"env": {"set": {"A=B": "c"}}}' env.set A=B
}

@test "a fault in an extended file names that file, even where it is overridden" {
    echo '{"git": "wrong"}' >"$ROOT/base.json"
    profile '{"extends": ["./base.json"], "git": "read"}'
    rejected 123 -p "$PROFILE"
    says base.json git wrong
    invalid '{"extends": ["./absent.json"]}' extends absent.json
    invalid '{"extends": ["defualt"]}' extends defualt 'did you mean' default
}

@test "an extends cycle is refused under any spelling, and a diamond is not one" {
    invalid '{"extends": ["./profile.json"]}' cycle
    ln -s profile.json "$ROOT/alias.json"
    echo '{"extends": ["ws/../alias.json"]}' >"$ROOT/other.json"
    invalid '{"extends": ["./other.json"]}' other.json cycle

    echo '{"extends": ["default"]}' >"$ROOT/other.json"
    profile '{"extends": ["default", "./other.json"]}'
    sbx run -q -p "$PROFILE" -- true
}

@test "extends goes 16 levels deep and no deeper" {
    setting 0.json deepest
    for level in {1..17}; do
        echo "{\"extends\": [\"./$((level - 1)).json\"]}" >"$level.json"
    done
    equal "$(who -p 16.json)" deepest
    rejected 123 -p 17.json
    says extends 16
}

@test "files that extend each other many times over do not hang sbx" {
    setting 0.json deepest
    for level in {1..15}; do
        jq -n --arg below "./$((level - 1)).json" '{extends: [range(10) | $below]}' >"$level.json"
    done
    run timeout 20 sbx run -q -p 15.json -- printenv WHO
    [[ $status:$output == 0:deepest || $status:$output == 123:*extends* ]]
}

@test "a list holds 10,000 entries and no more" {
    names() {
        jq -n "{env: {keep: [range($1) | \"V\\(.)\"]}}" >names.json
    }
    setting p.json fits
    names 10000
    equal "$(V9999=last sbx run -q -p p.json -p names.json -- printenv V9999)" last
    names 10001
    rejected 123 -p p.json -p names.json
    says names.json env.keep 10
}

@test "a file holds 4 MiB and no more" {
    setting p.json fits
    printf '%*s' $((4 * 1024 * 1024 - $(wc -c <p.json))) '' >>p.json
    equal "$(who -p p.json)" fits
    echo >>p.json
    rejected 123 -p p.json
    says p.json '4 MiB'
}
