#!/usr/bin/env bats
# How the release build of sbx is hardened and linked.

load ../common

elf() {
    readelf --wide "$@" "$BIN/sbx"
}

@test "the program is position-independent" {
    contains "$(elf --dynamic | grep FLAGS_1)" PIE
}

@test "relocations are read-only from the start" {
    contains "$(elf --program-headers --dynamic)" GNU_RELRO BIND_NOW
}

@test "the stack is protected and not executable" {
    contains "$(elf --dyn-syms)" __stack_chk_fail
    equal "$(elf --program-headers | awk '$1 == "GNU_STACK" { print $7 }')" RW
}

@test "calls to libc are fortified" {
    elf --dyn-syms | grep -E ' __\w+_chk@'
}

@test "libc is the only shared library" {
    # The dynamic loader is part of libc.
    equal "$(elf --dynamic | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | grep -v '^ld')" libc.so.6
}
