#!/usr/bin/env bats
# The network, denied and allowed. Every packet stays on loopback.

load ../common
load ../boundary

# open_ports: how many of the sockets that `serve ports` made are open on the host.
open_ports() {
    awk -v inodes="$ADDRESS " 'index(inodes, " " $10 " ") { open++ } END { print open + 0 }' \
        /proc/net/{tcp,udp}
}

@test "an IPv4 listener gets nothing by TCP, MPTCP, Fast Open or UDP" {
    serving serve inet 127.0.0.1
    unreachable -- inet "$ADDRESS"
}

@test "an IPv6 listener gets nothing, nor an IPv4 one by its IPv6 address" {
    needs "the host has no IPv6 loopback" grep -w lo /proc/net/if_inet6
    serving serve inet ::1
    unreachable -- inet "$ADDRESS"
    serving serve inet 127.0.0.1
    unreachable -- inet "::ffff:$ADDRESS"
}

@test "host.write does not open the network" {
    policy '"host": {"read": "allow", "write": "allow"}'
    serving serve inet 127.0.0.1
    unreachable -p "$PROFILE" -- inet "$ADDRESS"
}

@test "the command opens no port on the host, even by listening unbound" {
    serving box -- serve ports
    equal "$(open_ports)" 0
    serving serve ports
    (($(open_ports) >= 3))
}

@test "vsock, which no network namespace confines, is refused" {
    needs "the kernel has no vsock" can family vsock
    refused box -- attempt family vsock
}

@test "packet and raw sockets are refused to root" {
    refused unshare -Urn bash -c 'box -- attempt family packet raw'
    allowed unshare -Urn attempt family packet raw
}

@test "with the network allowed, TCP and UDP arrive and ports open" {
    policy '"network": "allow"'
    serving serve inet 127.0.0.1
    outcomes '\w+' box -p "$PROFILE" -- attempt inet "$ADDRESS"
    contains " $(received) " " tcp " " udp " " udp-sendto " " udp-sendmsg "
    serving box -p "$PROFILE" -- serve ports
    (($(open_ports) >= 3))
}
