#!/usr/bin/env bats
# The network keys and flags, as far as reading them goes. Nothing here opens a connection.

load ../common
load refusals

# bad KEY ENTRY PART...: the entry is refused by a message with the key and each part.
bad() {
    invalid "{\"network\": {\"$1\": [$2]}}" "$1" "${@:3}"
}

# fingerprint NETWORK_MEMBERS [FLAG...]
fingerprint() {
    profile "{\"workspace\": {\"read\": \"allow\"}, \"network\": {$1}}"
    sbx explain --json -p "$PROFILE" "${@:2}" | jq -er .fingerprint
}

# same MEMBERS MEMBERS [FLAG...]: one fingerprint. The flags go with the second.
same() {
    local first
    first=$(fingerprint "$1")
    equal "$(fingerprint "${@:2}")" "$first"
}

@test "a target that is not a name and a port is refused with a hint" {
    bad targets '"192.0.2.1:443"' addresses
    bad targets '"[2001:db8::1]:443"' addresses
    bad targets '"127.0.0.1:80"' loopback
    bad targets '"localhost:80"' loopback
    bad targets '"LocalHost.:80"' loopback
    bad targets '"https://a.test"' URL
    bad targets '"https://a.test:443/path"' URL
    bad targets '"a.test"' port
    bad targets '"*:443"' ports
    for name in '' . 'a*.test' 'a.*.test' '*.' a..test .a.test 'a b.test' a.test/path bücher.test \
        'a\n.test' 'a\u001b.test' "$(printf %064d 0).test"; do
        bad targets "\"$name:443\""
        lacks "$(cat -v <<<"${stderr:?}")" '^['
    done
}

@test "a port is a whole number from 1 to 65535" {
    for key in ports loopback listen; do
        for port in 0 65536 -1 1.5 4294967376 true; do
            bad "$key" "$port"
        done
    done
    for port in '' 0 65536 http +80 80-90; do
        bad targets "\"a.test:$port\"" port
        bad addresses "\"192.0.2.1:$port\"" port
    done
}

@test "a malformed address is refused" {
    bad addresses '"a.test:80"' targets
    bad addresses '"192.0.2.1"' port
    bad addresses '"2001:db8::1:80"' brackets
    for address in 192.0.2.0/33 192.0.2.0/ 192.0.2.0/-1 192.0.2 3221225985 '[2001:db8::/129]' '[2001:db8::1'; do
        bad addresses "\"$address:80\""
    done
}

@test "no spelling puts a metadata address on the list" {
    for address in 169.254.169.254 169.254.0.0/16 100.100.100.200 168.63.129.16 '[fe80::1]' \
        '[fd00:ec2::254]' '[::ffff:169.254.169.254]' '[::ffff:a9fe:a9fe]' '[64:ff9b::a9fe:a9fe]'; do
        bad addresses "\"$address:80\"" metadata
    done
}

@test "reserved and loopback addresses cannot be listed" {
    for address in 224.0.0.1 255.255.255.255 240.0.0.0/4 198.18.0.2 '[ff02::1]'; do
        bad addresses "\"$address:80\"" reserved
    done
    for address in 127.0.0.1 127.0.0.0/8 0.0.0.0 '[::1]' '[::ffff:127.0.0.1]'; do
        bad addresses "\"$address:80\"" loopback
    done
}

@test "keys that contradict each other are refused" {
    invalid '{"network": {"proxy": "http://proxy.test:3128"}}' proxy targets
    invalid '{"network": {"loopback": [80, 3000], "listen": [3000]}}' 3000 loopback listen
    for member in '"ports": [443]' '"targets": ["a.test:443"]' '"addresses": ["192.0.2.0/24:80"]' \
        '"loopback": [80]' '"listen": [80]'; do
        invalid "{\"network\": {\"access\": \"allow\", $member}}" allow
    done
    profile '{"network": {"access": "allow", "private": true}}'
    rejected 123 -p "$PROFILE"
    says private allow
}

@test "a bad proxy is refused without repeating its password" {
    for url in {https,socks5}://alice:s3cret@proxy.test:3128 alice:s3cret@proxy.test:3128 \
        http://alice:s3cret@{,proxy.test:0,proxy.test:3128/path} http://alice:s3cret; do
        invalid "{\"network\": {\"targets\": [\"a.test:443\"], \"proxy\": \"$url\"}}" proxy
        lacks "$stderr" s3cret
    done
}

@test "a syntax error near the proxy does not repeat its password" {
    for rest in '"http://a:s3cret@p:1' '"http://a:s3cret\q@p:1"}}' 'null "http://a:s3cret@p"}}'; do
        invalid "{\"network\": {\"proxy\": $rest"
        lacks "$stderr" s3cret
    done
}

@test "a bad flag is refused by its name" {
    for flag in --port={0,http} --listen=65536 --loopback= --target={a.test,192.0.2.1:80} \
        --address={a.test:80,127.0.0.1:80}; do
        rejected 123 "$flag"
        says "${flag%=*}"
    done
}

@test "each flag means what its key does" {
    same '"ports": [443]' '' --port 443
    same '"targets": ["a.test:443"]' '' --target a.test:443
    same '"addresses": ["10.1.0.0/16:5432"]' '' --address 10.1.0.0/16:5432
    same '"loopback": [5432]' '' --loopback 5432
    same '"listen": [3000, 3001]' '"listen": [3000]' --listen 3001
}

@test "spelling, order and repeats leave the fingerprint alone" {
    same '"ports": [80, 443]' '"ports": [443, 80, 443]'
    same '"targets": ["a.test:1", "a.test:2", "*.b.test:1"]' \
        '"targets": ["*.B.test.:1", "a.test:2", "A.TEST.:1", "a.test:1"]'
    same '"addresses": ["192.0.2.1:80", "[2001:db8::/32]:80"]' \
        '"addresses": ["[2001:DB8:0::/32]:80", "[::ffff:192.0.2.1]:80", "192.0.2.1/32:80"]'
}

@test "every key changes the fingerprint" {
    for members in '' '"'{ports,loopback,listen}'": [80]' '"ports": [80], "private": true' \
        '"targets": ["'{a.test:80,a.test:81,\*.a.test:80}'"]' '"addresses": ["192.0.2.0/'{24,25}':80"]' \
        '"targets": ["a.test:80"], "proxy": "http://proxy.test:3128"'; do
        fingerprint "$members"
    done >fingerprints
    equal "$(sort -u fingerprints | wc -l)" 11
}

@test "lists append to inherited ones, and an empty list or a null proxy clears them" {
    echo '{"network": {"ports": [80], "targets": ["a.test:80"], "proxy": "http://proxy.test:3128"}}' >base.json
    echo '{"network": {"ports": [443], "targets": [], "proxy": null}}' >top.json
    same '"ports": [80, 443]' '' -p base.json -p top.json
}
