#!/usr/bin/env bats
# Each limit against a command that exceeds it. Without cgroups, the refusal is tested instead.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load ../cgroups
load jobs
load limits

@test "256 MiB cannot be touched under a limit of 64 MiB" {
    can_make_cgroups || { refused_with_remedy --memory 64M; return; }
    recorded 137 --memory 64M -- "${TOUCH[@]}" 256
    equal "$output" started
    ended memory-limit null 9
    record_has '.guarantees["resource-limits"] and .peak_memory_bytes <= 65 * 1048576'
    recorded 0 --memory 64M -- "${TOUCH[@]}" 16
    record_has '.outcome == "exited" and .peak_memory_bytes >= 16 * 1048576'
    box --memory 512M -- "${TOUCH[@]}" 256
}

@test "memory binds descendants, and the record keeps the command's own status" {
    can_make_cgroups || { refused_with_remedy --memory 32M; return; }
    recorded 3 --memory 32M -- sh -c '"$@" || exit 3' sh "${TOUCH[@]}" 64
    ended memory-limit 3 null
    recorded 137 --memory 32M -- sh -c 'kill -9 $$'
    ended signaled null 9
}

@test "pids counts the command's processes, and none of sbx's" {
    can_make_cgroups || { refused_with_remedy --pids 5; return; }
    equal "$(box --pids 5 -- "${FORK[@]}" 20)" 4
    equal "$(box --pids 1 -- "${FORK[@]}" 20)" 0
    equal "$(box -- "${FORK[@]}" 20)" 20
}

@test "pids counts threads" {
    can_make_cgroups || { refused_with_remedy --pids 1; return; }
    local thread=(python3 -ISc 'import _thread; _thread.start_new_thread(int, ())')
    run -1 box --pids 1 -- "${thread[@]}"
    contains "$output" "start new thread"
    box --pids 2 -- "${thread[@]}"
}

@test "cpus makes the kernel throttle the command" {
    can_make_cgroups || { refused_with_remedy --cpus 0.1; return; }
    start --cpus 0.1 -- sh -c 'echo ready; while :; do :; done'
    eventually grep -q '^nr_throttled [1-9]' "$(cgroup_with cpu.stat "$SBX_PID")/cpu.stat"
    stop TERM
}

@test "optional limits hold where they can, and are reported as unenforced elsewhere" {
    limits '"pids": 3, "optional": true'
    recorded 0 -p "$PROFILE" -- "${FORK[@]}" 5
    record_has '.missing == [] and (.required | index("resource-limits") | not)'
    if can_make_cgroups; then
        equal "$output" 2
        record_has '.guarantees["resource-limits"]'
    else
        equal "$output" 5
        record_has '.guarantees["resource-limits"] == false'
        run -0 row resource-limits -p "$PROFILE"
        contains "$output" "unenforced: "
        names_remedy "$output"
        run -122 box -p "$PROFILE" --strict -- true
        refused_with_remedy -p "$PROFILE" --require resource-limits
    fi
}

@test "the command can neither leave nor edit its cgroup, even with host.write" {
    can_make_cgroups || { refused_with_remedy --pids 9; return; }
    # The control succeeds, so the limit gets the value that it has.
    local script='exec 2>/dev/null
        echo 9 >"$1/pids.max" && echo edited
        mkdir "$1/sub" && rmdir "$1/sub" && echo nested
        true >>"$1/../cgroup.procs" && echo could leave
        echo done'
    profile '{"host": {"read": "allow", "write": "allow"}, "workspace": {"write": "allow"}}'
    start -p "$PROFILE" --pids 9 -- sh -c 'echo ready; until test -e go; do sleep 0.01; done
        set -- "$(cat cgroup)"; '"$script"'; exec sleep 100'
    cgroup_with pids.max "$SBX_PID" >cgroup
    touch go
    eventually grep -qx "done" "$LOG"
    equal "$(xargs <"$LOG")" "ready done"
    equal "$(sh -c "$script" sh "$(<cgroup)" | xargs)" "edited nested could leave done"
    stop TERM
}

@test "a run without limits gets no cgroup" {
    start --timeout 1h -- sh -c 'echo ready; exec sleep 100'
    no_cgroups_of "$SBX_PID"
    stop TERM
    contains "$(row resource-limits)" "vacuous: "
}

@test "a cgroup goes with its run, or with the next limited run if sbx was killed" {
    can_make_cgroups || { refused_with_remedy --pids 9 --memory 64M; return; }
    local signal pid
    for signal in TERM KILL; do
        start --pids 9 --memory 64M -- sh -c 'echo ready; exec sleep 100'
        pid=$SBX_PID
        # A run that is alive is not swept.
        box --pids 9 --memory 64M -- true
        run ! no_cgroups_of "$pid"
        stop "$signal"
        if [[ $signal == TERM ]]; then no_cgroups_of "$pid"; fi
    done
    swept() { box --pids 9 --memory 64M -- true && no_cgroups_of "$pid"; }
    eventually swept
}

@test "cpu_time is summed over descendants that each stay below it" {
    limits '"cpu_time": "500ms"'
    recorded 124 -p "$PROFILE" -- sh -c 'for i in 1 2 3 4 5 6 7 8; do "$@"; done; touch finished' \
        sh "${BURN[@]}" 0.2
    ended cpu-limit null 9
    record_has '.cpu_ms >= 500'
    [[ ! -e finished ]]
}

@test "cpu_time counts an orphan that is still running, and no time asleep" {
    limits '"cpu_time": "400ms"'
    recorded 124 -p "$PROFILE" -- sh -c '(while :; do :; done &); exec sleep 100'
    ended cpu-limit null 9
    recorded 0 -p "$PROFILE" -- sleep 0.5
}

@test "a timeout sends TERM, and exits 124 whatever the command does then" {
    recorded 124 --timeout 200ms -- sleep 100
    ended timeout null 15
    record_has '.wall_ms >= 200'
    recorded 7 --timeout 1h -- sh -c 'exit 7'
    ended exited 7 null
}

@test "a timeout sends TERM to descendants too, and KILL to what stays" {
    recorded 124 --timeout 1s -- sh -c '
        (trap "echo child >>got; exit" TERM; sleep 100 & wait) &
        trap "echo command >>got" TERM
        while :; do sleep 100 & wait; done'
    ended timeout null 9
    equal "$(sort got | xargs)" "child command"
}

@test "file_size stops a file at the limit, and cannot be raised" {
    limits '"file_size": "4K"'
    recorded 153 -p "$PROFILE" -- sh -c 'ulimit -f unlimited; exec head -c 8192 /dev/zero >big'
    ended file-size-limit null 25
    equal "$(wc -c <big)" 4096
    recorded 0 -p "$PROFILE" -- sh -c 'exec head -c 4096 /dev/zero >fits'
}

@test "stack sets the size of the stack, up or down" {
    local size
    for size in 1024 65536; do
        limits "\"stack\": \"${size}K\""
        equal "$(box -p "$PROFILE" -- sh -c 'ulimit -s; ulimit -Hs' | xargs)" "$size $size"
    done
}

@test "a lower hard limit of the caller stays, and is reported" {
    limits '"stack": "64M"'
    equal "$(ulimit -s 4096 && box -p "$PROFILE" -- sh -c 'ulimit -Hs')" 4096
    contains "$(ulimit -s 4096 && row stack -p "$PROFILE")" "narrowed: "
}

@test "tmp_size bounds the private directories together, or is reported as unenforced" {
    local fill='head -c 700000 /dev/zero >"$TMPDIR/a" && echo one && head -c 700000 /dev/zero >~/b'
    limits '"tmp_size": "1M"'
    if on_rung1; then
        run -1 box -p "$PROFILE" -- sh -c "$fill"
        contains "$output" one "No space left"
    else
        contains "$(row tmp-size -p "$PROFILE")" "unenforced: "
        run -122 box -p "$PROFILE" --strict -- true
    fi
    box -- sh -c "$fill"
}

# A script whose child traces it, and so could keep it from being reaped. It then does $1.
traced_by_its_child() {
    echo "
import ctypes, os, signal, time
libc = ctypes.CDLL(None)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
libc.prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)  # PR_SET_PTRACER, for Yama
if os.fork() == 0:
    if libc.ptrace(0x4206, os.getppid(), 0, 0) == 0:  # PTRACE_SEIZE
        open('traced', 'w').close()
    time.sleep(60)
    open('survived', 'w').close()
$1"
}

@test "a tracer inside does not hold up a timeout" {
    run -124 box --timeout 1s -- python3 -IS -c "$(traced_by_its_child 'time.sleep(60)')"
    [[ -e traced && ! -e survived ]]
}

@test "a tracer inside does not outlive the command" {
    # shellcheck disable=SC2016 # the sandboxed shell expands it
    run -0 box -- sh -c 'python3 -IS -c "$1" & until [ -e traced ]; do sleep 0.02; done' sh \
        "$(traced_by_its_child 'time.sleep(60)')"
    [[ ! -e survived ]]
}

@test "a timeout ends with its record even if nobody reads the command's output" {
    run -0 python3 -IS -c '
import subprocess, sys
print(subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE).wait(60))' \
        sbx run --backend "$BACKEND" --timeout 300ms --result "$RECORD" -- sh -c 'yes >&2'
    equal "$output" 124
    record_has '.outcome == "timeout"'
}
