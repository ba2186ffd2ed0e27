# For suites that act on sbx while it runs.

# start [FLAG...] -- COMMAND...: runs in the background, with sbx's own pid in $SBX_PID and the
# command's output in $LOG. Returns once the command has printed "ready".
start() {
    LOG=$ROOT/log
    : >"$LOG"
    # A script's background jobs would otherwise ignore INT and QUIT.
    env --default-signal sbx run -q --backend "$BACKEND" "$@" >>"$LOG" 3>&- &
    SBX_PID=$!
    eventually grep -qx ready "$LOG"
}

# finish STATUS: waits for the run, which must end with this status.
finish() {
    local actual=0
    wait "$SBX_PID" || actual=$?
    SBX_PID=
    equal "$actual" "$1"
}

# stop SIGNAL: ends the run with a signal that the command does not handle.
stop() {
    kill -"$1" "$SBX_PID"
    finish $((128 + $(kill -l "$1")))
}

teardown() {
    [[ -z ${SBX_PID:-} ]] || stop KILL || true
}
