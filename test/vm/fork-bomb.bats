#!/usr/bin/env bats
# For a guest only: if the limit failed, the bomb would take the machine with it.

load ../common
load ../cgroups
load ../sandbox/limits

@test "a fork bomb under pids ends cleanly, and others can fork meanwhile" {
    [[ -n ${GUEST_HOST:-} ]] || fail "this is not a guest"
    # Every process inherits the lock, and none gives up when a fork fails.
    sbx run -q --backend "$BACKEND" --pids 32 --timeout 15s --result "$RECORD" -- \
        flock lock python3 -ISc '
import os, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
while True:
    try:
        os.fork()
    except BlockingIOError:
        open("full", "w").close()
        time.sleep(0.05)' 3>&- &
    local pid=$! code=0
    eventually test -e full
    equal "$(wc -l <"$(cgroup_with pids.max "$pid")/cgroup.procs")" 32
    wait "$pid" || code=$?
    equal "$code" 124
    record_has '.outcome == "timeout"'
    flock --nonblock lock true
    no_cgroups_of "$pid"
}
