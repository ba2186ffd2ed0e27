#!/usr/bin/env bats
# Yama's ptrace_scope 2: an ordinary user's broker is blind. The command gets less, never more.

load ../common
load ../boundary
load guest

@test "plain work needs no broker" {
    equal "$(</proc/sys/kernel/yama/ptrace_scope)" 2
    box -- sh -c 'mkdir made && echo text >made/file && mv made/file moved && rmdir made'
    equal "$(ls) $(<moved)" "moved text"
}

@test "work beside a hidden file succeeds, or the report says that the broker is missing" {
    files .env old
    run box -- sh -c 'echo started; touch new'
    equal "${lines[0]}" started
    [[ -e new ]] || contains "$(row carveout)" "narrowed: without the broker"
    run box -- chmod 604 old
    [[ $(stat -c %a old) == 604 ]] || contains "$(row broker)" narrowed ptrace chmod
}

@test "a hidden file stays hidden, and outside metadata unchanged" {
    files .env
    local script='grep -q canary .env || chmod 604 ../outside/canary'
    denied -- "$script"
    equal "$(stat -c %a "$OUTSIDE/canary")" 644
    grep -q canary .env
    chmod 604 "$OUTSIDE/canary"
}

@test "the report admits it where outside processes can be signalled" {
    serving serve process
    outcomes '\w+' box -- attempt signals "$ADDRESS"
    if ! on_rung1 && [[ $(series) == 6.1 ]]; then
        contains "$(row signals)" unenforced
    else
        equal "$(received)" ""
    fi
    allowed attempt signals "$ADDRESS"
    contains "$(received)" SIGUSR1
}
