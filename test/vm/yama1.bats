#!/usr/bin/env bats
# Yama's ptrace_scope 1: the broker can look only into its own descendants.

load ../common

@test "the broker serves a command beside a hidden file" {
    equal "$(</proc/sys/kernel/yama/ptrace_scope)" 1
    touch .env
    box -- sh -c 'mkdir made && touch made/file && chmod 604 made/file && mv made/file moved'
    equal "$(stat -c %a moved)" 604
    equal "$(row broker)" ""
}

@test "the broker serves a daemon whose parent has gone" {
    touch .env
    mkfifo orphaned finished
    box -- sh -c '
        setsid -f sh -c "read _ <orphaned; touch made; chmod 604 made; echo >finished"
        echo >orphaned
        read _ <finished'
    equal "$(stat -c %a made)" 604
}
