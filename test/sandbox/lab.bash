# A network made of namespaces and linked to nothing else. test/fixtures/net-lab.bash has its map.
# Load it after common and boundary: `sbx`, and so `box`, then run on the lab's host.
# shellcheck disable=SC2154 # bats' `run` sets status and output

# lab_start DIRECTORY [SERVER...]: sets LAB, the servers' directory.
lab_start() {
    export LAB=$1 LAB_PID
    mkdir -p "$LAB"
    setpriv --pdeathsig KILL env -C "$LAB" unshare -Urnm --pid --kill-child net-lab "${@:2}" \
        >"$LAB/lab.log" 2>&1 3>&- &
    LAB_PID=$!
    until [[ -e $LAB/ready ]]; do
        kill -0 "$LAB_PID" 2>/dev/null || { tail "$LAB"/*.log >&2 && return 1; }
        sleep 0.02
    done
}

# The servers end with their PID namespace.
lab_stop() {
    [[ -n ${LAB_PID:-} ]] || return 0
    kill -KILL "$LAB_PID"
    wait "$LAB_PID" 2>/dev/null || true
}

# as_lab_root COMMAND...
as_lab_root() {
    nsenter --target "$LAB_PID" --user --mount --net --preserve-credentials env -C "$PWD" "$@"
}

# on_host COMMAND...: unconfined. An ordinary user stays one, as the lab's account.
on_host() {
    if ((EUID == 0)); then
        as_lab_root "$@"
    else
        as_lab_root unshare --map-user=1000 --map-group=1000 "$@"
    fi
}

on_remote() {
    as_lab_root nsenter --net=/run/remote "$@"
}

sbx() {
    on_host sbx "$@"
}

# The rest is for bats.

teardown_file() {
    lab_stop
}

# rung1_lab [SERVER...]: for the setup_file of a suite whose tests all skip on rung 2.
rung1_lab() {
    ! on_rung1 || lab_start "$BATS_FILE_TMPDIR/lab" "$@"
}

rung1_only() {
    on_rung1 || skip "rung 2 tells neither names nor addresses apart"
}

setup() {
    [[ -n ${LAB:-} ]] || rung1_only
    make_fixtures
    cp -r "$LAB/client/." .
    truncate -s 0 "$LAB"/*.log
    echo "nameserver 192.0.2.53" >"$LAB/resolv.conf"
}

# network MEMBERS: a profile with these JSON members in "network", as $PROFILE.
network() {
    policy "\"network\": {$1}"
}

# logged dns|peer|web|ssh|proxy: what the server has logged during this test.
logged() {
    cat "$LAB/$1.log"
}

# reaches [FLAG...] -- DESTINATION...
reaches() {
    meets ok "$@"
}

# meets RESULT_REGEX [FLAG...] -- DESTINATION...: what `net-client reach` gets in the sandbox.
meets() {
    local expected=$1 flags=()
    shift
    while [[ $1 != -- ]]; do
        flags+=("$1")
        shift
    done
    DESTINATIONS=("${@:2}")
    outcomes "$expected" box "${flags[@]}" -- net-client reach "${DESTINATIONS[@]}"
}

# stopped RESULT_REGEX [FLAG...] -- DESTINATION...: each fails so. Then the control: unconfined,
# each works, and the peers have seen those connections and no others.
stopped() {
    truncate -s 0 "$LAB/peer.log"
    meets "$@"
    outcomes ok on_host net-client reach "${DESTINATIONS[@]}"
    equal "$(logged peer | wc -l)" "${#DESTINATIONS[@]}"
}

# served_pid NAME: the first process of that name below the command that `serving` started.
served_pid() {
    local pid=$SERVER_PID
    until [[ $(<"/proc/$pid/comm") == "$1" ]]; do
        pid=$(pgrep --oldest --parent "$pid") || return
    done
    echo "$pid"
}

# loud [FLAG...] -- COMMAND...: `box` with the report and the summary.
loud() {
    sbx run --backend "$BACKEND" --read "$BIN" "$@"
}
