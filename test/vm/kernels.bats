#!/usr/bin/env bats
# What each kernel achieves.

load ../common
load guest

@test "explain agrees with the manual's table" {
    run -0 report --target a.test:443 --port 80 --memory 64M
    local abi achieved
    abi=$(grep -o 'Landlock ABI [0-9]*' <<<"$output" | head -n 1)
    achieved=$(jq -r '"\(.backend) \(.level) \(.guarantee_bits) \(.lifetime)"' <<<"$output")
    contains "$(sed -En 's/^[|:]  //p' "$BATS_TEST_DIRNAME/sbx-guarantees.7.scd" | tr '\n' ' ')" \
        " $(series) ${abi##* } $achieved "
}

@test "verify confirms every claim, with a filtered network and limits" {
    local network=(--port 80)
    ! on_rung1 || network=(--target a.test:443)
    run -0 sbx verify --backend "$BACKEND" "${network[@]}" --memory 1G --pids 64 --cpus 1
    contains "$output" resource-limits network-boundary
}

@test "explain names this kernel's Landlock, and narrows only its Unix sockets" {
    local -A abi=([6.1]=2 [6.12]=6)
    local refused="datagram sockets"
    on_rung1 || [[ $(series) != 6.1 ]] || refused="datagram and abstract sockets"
    contains "$(row write-boundary)" "Landlock ABI ${abi[$(series)]} "
    equal "$(report | jq -r '.report[] | select(.status == "narrowed").feature')" unix-sockets
    contains "$(row unix-sockets)" "$refused"
}
