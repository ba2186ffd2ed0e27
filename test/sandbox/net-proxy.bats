#!/usr/bin/env bats
# Targets through an upstream HTTP proxy.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load ../common
load ../boundary
load lab

setup_file() {
    rung1_lab tinyproxy
}

password=s3cretword

# through AUTHORITY: a profile that sends ok.test through that proxy.
through() {
    network "\"targets\": [\"ok.test:7000\", \"ok.test:7002\"], \"proxy\": \"http://$1\""
}

# keeps_secret TEXT
keeps_secret() {
    lacks "$1" "$password" && lacks "$1" "$(printf %s "alice:$password" | base64 | tr -d =)"
}

@test "a target goes through the proxy, named or by address, with its credentials" {
    for authority in "alice:$password@192.0.2.80:3128" "alice:%73${password#s}@proxy.test:3128/"; do
        through "$authority"
        reaches -p "$PROFILE" -- ok.test:7000
    done
    equal "$(logged proxy | grep -c 'CONNECT ok.test:7000')" 2
    equal "$(logged peer | grep -c 'from 192.0.2.1$')" 0
}

@test "a server may speak first through the proxy" {
    through "alice:$password@192.0.2.80:3128"
    run box -p "$PROFILE" -- net-client listen-first ok.test:7002
    equal "${lines[0]}" greetings
}

@test "the proxy hears of no other name or port, and the command cannot reach it" {
    through "alice:$password@192.0.2.80:3128"
    stopped 'unknown|refused' -p "$PROFILE" -- other.test:7000 ok.test:7001
    meets 'unknown|refused' -p "$PROFILE" -- 192.0.2.80:3128 proxy.test:3128
    equal "$(logged proxy | grep -c Connect)" 0
    reaches -p "$PROFILE" -- ok.test:7000
    contains "$(logged proxy)" Connect
}

@test "a TLS hello for another host is cut off behind the proxy too" {
    through "alice:$password@192.0.2.80:3128"
    outcomes reset box -p "$PROFILE" -- net-client hello ok.test:7000 other.test
    outcomes ok box -p "$PROFILE" -- net-client hello ok.test:7000 ok.test
}

@test "a proxy that refuses, is down or speaks no HTTP never leads to a direct connection" {
    for authority in "bob:$password@192.0.2.80:3128" 192.0.2.80:3128 "alice:$password@"{down,absent}.test:3128 \
        "alice:$password@192.0.2.11:7002"; do
        through "$authority"
        run -0 loud -p "$PROFILE" -- net-client reach ok.test:7000
        contains "$output" "reset ok.test:7000" "the proxy failed"
        keeps_secret "$output"
    done
    lacks "$(logged dns)" ok.test
    outcomes ok on_host net-client reach ok.test:7000
    equal "$(logged peer | grep -c '^192.0.2.10 ')" 1
}

@test "the credentials are in no report, and change no fingerprint" {
    through "alice:$password@192.0.2.80:3128"
    run -0 sbx explain -p "$PROFILE"
    keeps_secret "$output"
    run -0 report -p "$PROFILE"
    keeps_secret "$output"
    contains "$output" http://192.0.2.80:3128
    equal "$(jq '.guarantees["address-network"]' <<<"$output")" false

    fingerprint=$(jq -r .fingerprint <<<"$output")
    through 192.0.2.80:3128
    equal "$(report -p "$PROFILE" | jq -r .fingerprint)" "$fingerprint"
    through 192.0.2.80:3129
    [[ $(report -p "$PROFILE" | jq -r .fingerprint) != "$fingerprint" ]]
}

@test "the command finds the credentials in no environment, descriptor or profile file" {
    through "alice:$password@192.0.2.80:3128"
    mv "$PROFILE" base.json
    echo '{"extends": ["./base.json"]}' >top.json
    # shellcheck disable=SC2016 # the sandboxed shell expands it
    script='net-client reach ok.test:7000; env; cat top.json base.json
        cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr "\0" " "
        find -L /proc/$$/fd -maxdepth 1 -type f -exec cat {} +'
    for file in base.json top.json; do
        run loud -v -p "$file" -- sh -c "$script"
        contains "$output" "ok ok.test:7000"
        keeps_secret "$output"
    done
    contains "$(<base.json)" "$password"
}
