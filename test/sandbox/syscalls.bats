#!/usr/bin/env bats
# Privileges, devices and kernel interfaces that would lead around a rule, and the opt-ins to them.

load ../common
load ../boundary

# opt_in FEATURE: a profile that allows it and protects vendor, as $PROFILE. OPTED_IN is 0 where
# the feature defeats a required guarantee, which is the only reason for sbx not to run it.
opt_in() {
    files vendor/file
    policy "\"syscalls\": {\"allow\": [\"$1\"]},
        \"paths\": [{\"path\": \"vendor\", \"write\": \"deny\"}]"
    run report -p "$PROFILE"
    contains "$(jq -c .report <<<"$output")" "$1"
    ((status == 0)) || equal "$status $(jq '.missing | length > 0' <<<"$output")" "122 true"
    OPTED_IN=$((status == 0))
}

# stays_covered COMMAND: no mount call makes vendor writable for the shell command's `attempt`.
# All of it happens in a mount namespace of the test's, so that a success would harm nothing.
stays_covered() {
    mkdir spare
    refused unshare -Urm bash -c "$1 attempt uncover vendor/file"
    equal "$(<vendor/file)" canary
    allowed unshare -Urm sh -c 'mount --bind -o ro vendor vendor && attempt uncover vendor/file'
}

# opens_device PATH: only a devices entry opens it, and that entry opens nothing else.
opens_device() {
    policy "\"devices\": [\"$1\"]"
    refused box -- attempt open-to-read,open-to-write "$1"
    allowed box -p "$PROFILE" -- attempt open-to-read,open-to-write "$1"
    contains "$(report -p "$PROFILE")" "$1"
    holds -p "$PROFILE" -- read "$OUTSIDE/canary"
}

# inject_into FD REDIRECTIONS COMMAND: with the server's pty as the controlling terminal.
inject_into() {
    setsid -wc bash -c "$3 attempt inject $1 $2" <>"$ADDRESS"
}

@test "nothing can be typed into the caller's terminal" {
    serving serve terminal
    outcomes EPERM inject_into 0 '' 'box --'
    outcomes EPERM inject_into 7 '7<&0 </dev/null' 'box --keep-fd 7 --'
    equal "$(received)" ""
    # The kernel's own answers differ: TIOCSTI may be switched off, and TIOCLINUX needs a console.
    outcomes 'ok|EIO|ENOTTY' inject_into 0 '' ''
    [[ $output != ok* ]] || equal "$(received)" xxx
}

@test "another terminal of the same user cannot be opened, even with host.write" {
    serving serve terminal
    policy '"host": {"read": "allow", "write": "allow"}'
    refused box -- attempt open-to-read,open-to-write "$ADDRESS"
    refused box -p "$PROFILE" -- attempt open-to-read,open-to-write "$ADDRESS"
    allowed attempt open-to-read,open-to-write "$ADDRESS"
}

@test "a devices entry opens that device, and has its row" {
    if ((EUID == 0)); then
        mknod "$OUTSIDE/zero" c 1 5
        opens_device "$OUTSIDE/zero"
    else
        # Others can make no node, so the entry names one that they may open anyway.
        lacks "$(report)" /dev/full
        policy '"devices": ["/dev/full"]'
        allowed box -p "$PROFILE" -- attempt open-to-read,open-to-write /dev/full
        contains "$(report -p "$PROFILE")" /dev/full
    fi
}

@test "a devices entry opens a terminal, or says why it cannot" {
    serving serve terminal
    policy "\"devices\": [\"$ADDRESS\"]"
    run box -p "$PROFILE" -- true
    if on_rung1 && ((status == 122)); then
        # Rung 1 has a /dev/pts of its own, where nothing can be mounted.
        contains "$output" "$ADDRESS"
        lacks "$output" "allow user namespaces"
    else
        opens_device "$ADDRESS"
    fi
}

@test "a device node cannot be made" {
    denied -- 'mknod zero c 1 5'
    [[ ! -e zero ]]
    ((EUID != 0)) || mknod zero c 1 5
}

@test "the command has no capabilities and can gain none" {
    local show=(grep -E '^(Cap(Inh|Prm|Eff|Amb)|NoNewPrivs)' /proc/self/status)
    local none=0000000000000000
    local expected="CapInh: $none CapPrm: $none CapEff: $none CapAmb: $none NoNewPrivs: 1"
    equal "$(box -- "${show[@]}" | xargs)" "$expected"
    equal "$(unshare -Uc --keep-caps bash -c 'box -- "$@"' bash "${show[@]}" | xargs)" "$expected"
    lacks "$(unshare -Uc --keep-caps "${show[@]}")" "$none"
}

@test "the shadow file cannot be opened" {
    refused box -- attempt open-to-read /etc/shadow
    allowed box -- attempt open-to-read /etc/passwd
    ((EUID != 0)) || [[ -r /etc/shadow ]]
}

@test "no kernel setting or cgroup can be opened for writing, even with host.write" {
    local settings=(/proc/sys/kernel/core_pattern /proc/sys/vm/swappiness
        /sys/kernel/mm/transparent_hugepage/enabled /sys/fs/cgroup/{,unified/,pids/}cgroup.procs)
    policy '"host": {"read": "allow", "write": "allow"}'
    refused box -- attempt open-to-write "${settings[@]}"
    refused box -p "$PROFILE" -- attempt open-to-write "${settings[@]}"
    ((EUID != 0)) || needs "the host's kernel settings are read-only" test -w "${settings[0]}"
}

@test "32-bit system calls change nothing" {
    files control
    needs "the kernel runs no i386 system calls" chmod32 control
    equal "$(stat -c %a control)" 600
    chmod 644 "$OUTSIDE/canary"
    denied --read "$OUTSIDE" -- 'chmod32 ../outside/canary'
    equal "$(stat -c %a "$OUTSIDE/canary")" 644
}

@test "threads and child processes still start" {
    run -0 box -- python3 -ISc 'import os, threading
threading.Thread(target=os.system, args=["echo ran"]).start()'
    equal "$output" ran
}

@test "the mount calls do not uncover a protected path" {
    files vendor/file
    policy '"paths": [{"path": "vendor", "write": "deny"}]'
    stays_covered "box -p '$PROFILE' --"
}

@test "user namespaces are refused until allowed, and then uncover nothing" {
    needs "the host refuses user namespaces" can feature user-namespaces
    refused box -- attempt feature user-namespaces
    opt_in user-namespaces
    ((OPTED_IN)) || return 0
    allowed box -p "$PROFILE" -- attempt feature user-namespaces
    stays_covered "box -p '$PROFILE' -- unshare -U --keep-caps"
}

@test "io_uring is refused until allowed, and then breaks no guarantee that is claimed" {
    needs "the host refuses io_uring" can feature io-uring
    refused box -- attempt feature io-uring
    opt_in io-uring
    ((OPTED_IN)) || return 0
    allowed box -p "$PROFILE" -- attempt ring .
    holds -p "$PROFILE" --read "$OUTSIDE" -- ring vendor/file "$OUTSIDE/canary"
}

@test "perf events are refused until allowed, and allowing them allows nothing else" {
    needs "the host refuses perf events" can feature perf
    refused box -- attempt feature perf
    opt_in perf
    allowed box -p "$PROFILE" -- attempt feature perf
    refused box -p "$PROFILE" -- attempt feature io-uring user-namespaces
}
