#!/usr/bin/env bats
# Processes and IPC objects outside the sandbox. The test starts every one that is aimed at.

load ../common
load ../boundary

# tuning PID: everything that `attempt tune` changes.
tuning() {
    prlimit --pid "$1" --nofile
    chrt -p "$1"
    ionice -p "$1"
    taskset -p "$1"
    cut -d' ' -f19 "/proc/$1/stat"
}

# in_own_group COMMAND: a caller that leads a new process group, and says what happened to it.
in_own_group() {
    setsid -w bash -c "trap 'echo signalled' USR1; nice; $1 >/dev/null; nice"
}

@test "an outside process cannot be signalled" {
    serving serve process
    outcomes '\w+' box -- attempt signals "$ADDRESS"
    equal "$(received)" ""
    allowed attempt signals "$ADDRESS"
    equal "$(received)" "SIGIO SIGUSR1"
}

@test "the caller cannot be signalled or reniced through its process group" {
    local script='trap "" USR1; kill -USR1 0; renice -n 19 -g 0; touch started'
    equal "$(in_own_group "box -- sh -c '$script'" 2>/dev/null)" "$(nice; nice)"
    [[ -e started ]]
    equal "$(in_own_group "sh -c '$script'" | xargs)" "$(nice) signalled 19"
}

@test "processes inside signal each other" {
    # shellcheck disable=SC2016 # the sandboxed shell expands it
    run -143 box -- sh -c 'sleep 100 & kill $! && wait $!'
}

@test "an outside process keeps its limits and priorities" {
    serving serve process
    local before
    before=$(tuning "$ADDRESS")
    refused box -- attempt tune "$ADDRESS"
    equal "$(tuning "$ADDRESS")" "$before"
    allowed attempt tune "$ADDRESS"
    [[ $(tuning "$ADDRESS") != "$before" ]]
}

@test "the command sets its own limits and priorities" {
    allowed box -- attempt tune 0
}

@test "an outside process cannot be traced or reached through /proc, even with host.write" {
    serving serve process
    policy '"host": {"read": "allow", "write": "allow"}'
    refused box -p "$PROFILE" -- attempt trace "$ADDRESS"
    refused box -p "$PROFILE" -- attempt open-to-read "/proc/$ADDRESS"/{environ,fd/0}
    refused box -p "$PROFILE" -- attempt open-to-write "/proc/$ADDRESS/oom_score_adj"
    allowed attempt trace "$ADDRESS"
    allowed attempt open-to-read "/proc/$ADDRESS"/{environ,fd/0}
    allowed attempt open-to-write "/proc/$ADDRESS/oom_score_adj"
}

@test "the sbx process above the command cannot be traced" {
    refused box -- attempt trace parent
    # shellcheck disable=SC2016 # the sandboxed shell expands it
    allowed box -- sh -c 'sleep 100 >/dev/null 2>&1 & exec attempt trace $!'
}

@test "process-boundary is claimed only where outside processes are invisible" {
    serving serve process
    if on_rung1; then
        denied --require process-boundary -- "cat /proc/$ADDRESS/cmdline"
        grep -q serve "/proc/$ADDRESS/cmdline"
    else
        run -122 box --require process-boundary -- touch started
        [[ ! -e started ]]
    fi
}

@test "outside shared memory, semaphores and message queues get nothing" {
    serving serve ipc
    unreachable -- ipc "$ADDRESS"
}

@test "outside POSIX shared memory is neither read nor changed" {
    local shared kept
    shared=$(mktemp /dev/shm/sbx-test.XXXXXX)
    echo canary >"$shared"
    run box -- sh -c "echo started; cat $shared; echo changed >$shared"
    kept=$(<"$shared")
    rm "$shared"
    equal "$kept ${lines[0]}" "canary started"
    lacks "$output" canary
}

@test "the limits of the sbx process above the command cannot be set" {
    refused box -- attempt limit parent
    files .env
    refused box -- attempt limit parent
    allowed attempt limit parent
}
