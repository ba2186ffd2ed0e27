#!/usr/bin/env bats
# The relay carries a stream as the network would, and stays small under load.

load ../common
load ../boundary
load lab

setup_file() {
    rung1_lab
}

# client ARG...: net-client, with every port of the peer allowed.
client() {
    box --target=ok.test:700{0..7} --target={'*.slow','*.many'}.test:7000 -- net-client "$@"
}

# arrived LINE: the peer has logged this upload.
arrived() {
    eventually grep -qxF "$1" "$LAB/peer.log"
}

# copes: a new connection works, and the supervisor has never held 64 MiB.
copes() {
    local peak
    equal "$(received)" ok
    peak=$(awk '$1 == "VmHWM:" { print $2 }' "/proc/$(served_pid sbx)/status")
    ((peak > 0 && peak < 64 * 1024)) || fail "the supervisor's peak is $peak KiB"
}

@test "a server answers after the command has closed its half" {
    for size in 0 1 5000000; do
        run -0 client half-close ok.test:7003 "$size"
        equal "${lines[1]}" ok
    done
}

@test "a server may speak first, and listen after closing its half" {
    run -0 client listen-first ok.test:7002
    equal "${lines[0]}" greetings
    arrived "${lines[1]}"
}

@test "a command that does not read is held back, and loses nothing" {
    equal "$(client stall ok.test:7000)" "blocked intact"
}

@test "what the command sends just before it exits arrives" {
    for size in 10 8000000; do
        run -0 client upload ok.test:7003 "$size"
        arrived "$output"
    done
}

@test "what the command has sent arrives at a server that starts reading seconds after the exit" {
    run -0 client upload-what-fits ok.test:7007
    eventually grep -q ^got "$LAB/peer.log"
    equal "$(logged peer | grep ^got)" "$output"
}

@test "a server's reset does not look like a clean end" {
    equal "$(client ending ok.test:7006)" "echoed reset"
}

@test "the command keeps the caller's limit on open files" {
    ulimit -Sn 500
    equal "$(box --target ok.test:7000 -- sh -c 'ulimit -Sn')" 500
}

@test "IPv6 servers are reachable, by name and by address" {
    reaches --target six.test:7000 --address "[2001:db8::11]:7000" -- six.test:7000 "[2001:db8::11]:7000"
    equal "$(logged peer)" "$(printf '2001:db8::%s 7000 from 2001:db8::1\n' 10 11)"
}

@test "a name's refusing and silent addresses are passed over" {
    [[ $(on_host net-client lookup fallback.test) == 192.0.2.[23]" "192.0.2.[23]" 192.0.2.10" ]]
    reaches --target fallback.test:7000 -- fallback.test:7000
}

@test "a server that is down resets the connection, and the summary says that it was allowed" {
    run -0 loud --target down.test:7000 -- net-client reach down.test:7000
    contains "$output" "reset down.test:7000" "down.test:7000: allowed"
}

@test "a slow lookup stalls neither other lookups nor connections" {
    equal "$(client overtake a.slow.test ok.test:7000)" "ok pending"
    eventually grep -q "forwarded a.slow.test" "$LAB/dns.log"
}

@test "5,000 open connections all work" {
    needs "the limit on open files is too low" test "$(ulimit -Hn)" -ge 16384
    serving client crowd ok.test:7000 5000
    equal "$ADDRESS" 5000
    copes
}

@test "a flood of refused and allowed names is answered" {
    serving client flood ok.test:7000 50000 refused.test 3000 many.test
    equal "$ADDRESS" 3000
    copes
    lacks "$(logged dns)" refused.test
}

@test "a flood of lookups that never end leaves other names working" {
    serving client flood ok.test:7000 1000 slow.test
    eventually grep -q "slow.test" "$LAB/dns.log"
    copes
}

@test "peers and commands that never read hold up only their own connections" {
    serving client clog ok.test:7000 ok.test:7004 ok.test:7005
    equal "$ADDRESS" blocked
    copes
}
