#!/usr/bin/env bats
# What each kernel achieves with the default profile.

load ../common
load guest

@test "explain reports the level and guarantees of this rung" {
    run -0 report
    if on_rung1; then
        equal "$(jq -r '"\(.level) \(.lifetime)"' <<<"$output")" "full enforced"
        equal "$(claimed)" "address-network env-scrub network-boundary process-boundary read-boundary write-boundary"
    else
        equal "$(jq -r '"\(.level) \(.lifetime)"' <<<"$output")" "degraded best-effort"
        equal "$(claimed)" "env-scrub network-boundary read-boundary write-boundary"
    fi
}

@test "explain names this kernel's Landlock, and narrows only its Unix sockets" {
    local -A abi=([6.1]=2 [6.12]=6)
    local refused="datagram sockets"
    on_rung1 || [[ $(series) != 6.1 ]] || refused="datagram and abstract sockets"
    contains "$(row write-boundary)" "Landlock ABI ${abi[$(series)]} "
    equal "$(report | jq -r '.report[] | select(.status == "narrowed").feature')" unix-sockets
    contains "$(row unix-sockets)" "$refused"
}
