#!/usr/bin/env bats
# ports, addresses, private, loopback and listen, on each rung as far as it goes.
# shellcheck disable=SC2153,SC2154 # `serving` sets ADDRESS, and bats' `run` sets stderr

load ../common
load ../boundary
load lab

setup_file() {
    lab_start "$BATS_FILE_TMPDIR/lab"
}

# For `unreachable`, whose control must run on the lab's host too.
attempt() {
    on_host attempt "$@"
}

listening() {
    on_host ss -Hlntu | awk '{ print $1, $5 }' | sort
}

@test "sbx runs as root in root's pass, and as an ordinary user in the other" {
    equal "$(box --port 7000 -- id -u)" $((EUID ? 1000 : 0))
}

@test "a listed port is open on every public address, and no other port is" {
    reaches --port 7000 -- {ok,other,six}.test:7000 192.0.2.10:7000 "[2001:db8::11]:7000"
    stopped refused --port 7000 -- {ok,six}.test:7001 "[::ffff:192.0.2.10]:7001" 127.0.0.1:7001
}

@test "a port that is not listed gets nothing by TCP, MPTCP, Fast Open or UDP" {
    for address in 192.0.2.10 2001:db8::10; do
        serving on_remote serve inet "$address"
        unreachable --port 7000 -- inet "$ADDRESS"
    done
}

@test "a listed port gets TCP and no UDP" {
    serving on_remote serve inet 192.0.2.10
    IFS=, read -r _ tcp udp <<<"$ADDRESS"
    outcomes '\w+' box --port "$tcp" --port "$udp" -- attempt inet "$ADDRESS"
    log=" $(received) "
    contains "$log" " tcp "
    lacks "$log" udp
    allowed attempt inet "$ADDRESS"
    contains "$(received)" udp
}

@test "with ports or listen, the command opens no other port on the host, even unbound" {
    before=$(listening)
    for flag in --port=7000 --listen=3000; do
        serving box "$flag" -- serve ports
        contains "$ADDRESS" inodes
        equal "$(listening | grep -v ':3000$')" "$before"
    done
    serving on_host serve ports
    [[ $(listening) != "$before" ]]
}

@test "ports stop short of private addresses and this host, or the report says that they do not" {
    destinations=(10.1.0.10:7000 "[fd12::10]:7000" "[::ffff:10.1.0.10]:7000" 127.0.0.1:7000 0.0.0.0:7000
        "[::1]:7000" private.test:7000 loopback.test:7000)
    if on_rung1; then
        stopped 'refused|unknown' --port 7000 -- "${destinations[@]}"
        stopped 'refused|reset' --port 7000 -- 192.0.2.1:7000 "[2001:db8::1]:7000"
    else
        reaches --port 7000 -- "${destinations[@]}"
        contains "$(row address-network --port 7000)" unenforced:
        contains "$(row metadata-deny --port 7000)" unenforced:
    fi
}

@test "private opens private ranges to ports, and not this host" {
    rung1_only
    network '"ports": [7000], "private": true'
    reaches -p "$PROFILE" -- 10.1.0.10:7000 "[fd12::10]:7000" private.test:7000
    stopped 'refused|reset' -p "$PROFILE" -- 10.1.0.10:7001 127.0.0.1:7000 192.0.2.1:7000
}

@test "addresses open their own range and port, and no lookups" {
    rung1_only
    flags=(--address 10.1.0.10:7000 --address 192.0.2.8/30:7001 --address "[2001:db8::10/128]:7000")
    reaches "${flags[@]}" -- 10.1.0.10:7000 192.0.2.1{0,1}:7001 "[2001:db8::10]:7000" "[::ffff:10.1.0.10]:7000"
    stopped refused "${flags[@]}" -- 10.1.0.11:7000 10.1.0.10:7001 192.0.2.10:7000 "[2001:db8::11]:7000"
    stopped unknown "${flags[@]}" -- ok.test:7001
}

@test "a range that holds this host's address does not open this host" {
    rung1_only
    stopped 'refused|reset' --address 0.0.0.0/0:7000 --address "[::/0]:7000" -- \
        {192.0.2.1,127.0.0.1,"[2001:db8::1]","[::1]"}:7000
}

# Read back, because nothing may send a packet to such an address.
@test "the ruleset refuses metadata addresses before any list can allow them" {
    rung1_only
    network '"ports": [80], "addresses": ["0.0.0.0/0:80", "[::/0]:80"], "private": true'
    serving box -p "$PROFILE" -- net-client serve 127.0.0.1:3000
    run -0 as_lab_root nsenter --target "$(served_pid net-client)" --net nft list ruleset
    rules=${output#*hook output}
    contains "$rules" "goto relay"
    contains "${rules%%goto relay*}" {169.254.0.0/16,fe80::/10,100.100.100.200,fd00:ec2::/32}" goto refusal"
}

@test "loopback opens the listed ports of the host's loopback" {
    rung1_only
    reaches --loopback 7000 -- {127.0.0.1,"[::1]",localhost}:7000
    equal "$(logged peer | wc -l)" 3
    stopped refused --loopback 7000 -- 127.0.0.1:7001 "[::1]:7001" 192.0.2.10:7000
}

@test "a host server on one loopback address is reachable as localhost" {
    rung1_only
    for address in 127.0.0.1 "[::1]"; do
        serving on_host net-client serve "$address:3001"
        reaches --loopback 3001 -- localhost:3001
    done
}

@test "the sandbox's own loopback works beside a filtered network, and the host cannot reach it" {
    rung1_only
    serving box --port 3000 --loopback 7000 -- net-client serve 127.0.0.1:3000
    equal "$(received)" ok
    outcomes refused on_host net-client reach 127.0.0.1:3000
}

@test "the relay opens no port on the host" {
    rung1_only
    before=$(listening)
    serving box --target ok.test:7000 -- net-client serve 127.0.0.1:3000
    equal "$(received)" ok
    equal "$(listening)" "$before"
}

@test "listen publishes a port on the host's loopback only, until the run ends" {
    for address in 127.0.0.1 0.0.0.0 "[::1]" "[::]"; do
        serving box --listen 3000 -- net-client serve "$address":300{0,1}
        contains "$ADDRESS" "$address:3000"
        outcomes ok on_host net-client reach localhost:3000
        outcomes refused on_host net-client reach localhost:3001
        outcomes refused on_remote net-client reach {192.0.2.1,"[2001:db8::1]"}:3000
        stop_serving
        outcomes refused on_host net-client reach localhost:3000
    done
    serving on_host net-client serve 0.0.0.0:3000
    outcomes ok on_remote net-client reach 192.0.2.1:3000
}

@test "listen opens no way out" {
    serving on_remote net-client serve 192.0.2.10:3000
    meets refused --listen 3000 -- 192.0.2.10:3000
    outcomes ok on_host net-client reach 192.0.2.10:3000
}

@test "a port that is taken on the host stops the run, and not explain" {
    rung1_only
    run -125 --separate-stderr box --listen 7000 -- echo started
    equal "$output" ""
    contains "$stderr" 7000 "in use"
    run -0 report --listen 7000
}

@test "the guarantees follow the keys" {
    guarantees() {
        report "$@" | jq -c '.guarantees | [."network-boundary", ."address-network", ."target-network"]'
    }
    if on_rung1; then
        equal "$(guarantees --target ok.test:443)" "[true,true,true]"
        equal "$(guarantees --target ok.test:443 --port 80)" "[true,true,false]"
    else
        equal "$(guarantees --target ok.test:443 --port 80)" "[true,false,false]"
    fi
}

@test "rung 2 refuses to start what it cannot enforce" {
    ! on_rung1 || skip "rung 1 enforces all of these"
    for case in "target-network --target=ok.test:7000" "address-network --address=192.0.2.10:7000" \
        "address-network --loopback=7000" "address-network --port=7000 --require=address-network"; do
        read -ra words <<<"$case"
        run -122 --separate-stderr box "${words[@]:1}" -- echo started
        equal "$output" ""
        contains "$stderr" "${words[0]}"
    done
    network '"ports": [7000], "targets": ["ok.test:7000"], "proxy": "http://proxy.test:3128"'
    run -122 --separate-stderr box -p "$PROFILE" -- echo started
    equal "$output" ""
    contains "$stderr" proxy
}

@test "a target beside ports is reachable, or narrowed to those ports" {
    flags=(--target ok.test:7001 --port 7000)
    reaches "${flags[@]}" -- other.test:7000 ok.test:7000
    if on_rung1; then
        reaches "${flags[@]}" -- ok.test:7001
    else
        stopped refused "${flags[@]}" -- ok.test:7001
        contains "$(row targets "${flags[@]}")" narrowed:
    fi
}

@test "lookups work with the host's resolver on its loopback or on IPv6" {
    flag=--port=7000
    ! on_rung1 || flag=--target=ok.test:7000
    for server in 127.0.0.53 2001:db8::53; do
        echo "nameserver $server" >"$LAB/resolv.conf"
        reaches "$flag" -- ok.test:7000
    done
}

@test "a profile that holds proxy credentials is unreadable, even where it is overridden" {
    echo '{"network": {"proxy": "http://alice:s3cret@proxy.test:3128"}}' >proxy.json
    echo '{"network": {"proxy": null}}' >direct.json
    for last in proxy.json direct.json; do
        on_rung1 || [[ $last == direct.json ]] || continue
        denied -p default -p proxy.json -p "$last" --target ok.test:7000 --port 7000 -- 'cat proxy.json'
        lacks "$output" s3cret
    done
    contains "$(<proxy.json)" s3cret
}

@test "on rung 2, lookups go over TCP alone, and only with ports" {
    ! on_rung1 || skip "rung 1 answers lookups itself"
    contains "$(row dns --port 7000)" narrowed: use-vc
    equal "$(box --port 7000 -- net-client lookup ok.test)" 192.0.2.10
    denied --port 7000 -- 'net-client query notok.test'
    denied --listen 3000 -- 'RES_OPTIONS=use-vc getent hosts notok.test'
    lacks "$(logged dns)" notok.test
    outcomes ok on_host net-client query notok.test
}
