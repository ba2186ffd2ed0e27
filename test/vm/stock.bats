#!/usr/bin/env bats
# The stock guest offers an ordinary user what network and limit tests rely on.

load ../common

@test "the user can make links and load a ruleset in a network namespace" {
    run -0 unshare -Urn sh -ec '
        ip link add near type veth peer name far
        ip link add dummy type dummy
        nft "table inet t {
            chain in { type filter hook prerouting priority 0; tcp dport 1 tproxy to :2; }
            chain out { type filter hook output priority 0; tcp dport 3 reject; }
            chain nat { type nat hook output priority 0; tcp dport 4 redirect to :5; }
        }"
        nft list ruleset'
    contains "$output" tproxy reject redirect
}

@test "the user can make a cgroup with the controllers that limits need" {
    local group=/sys/fs/cgroup/delegated/probe
    mkdir "$group"
    contains "$(<"$group/cgroup.controllers")" cpu memory pids
    equal "$(sh -c "echo 0 >$group/cgroup.procs && cat /proc/self/cgroup")" 0::/delegated/probe
    rmdir "$group"
}
