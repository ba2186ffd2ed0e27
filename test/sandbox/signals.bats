#!/usr/bin/env bats
# Signals and exit statuses pass through as if sbx were not there.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load jobs

# counted_once SIGNAL TARGET: the running counter sees the signal once, and exits on its own terms.
counted_once() {
    kill -"$1" -- "$2"
    eventually grep -qx "SIG$1" "$LOG"
    kill -QUIT "$SBX_PID"
    finish 42
    equal "$(xargs <"$LOG")" "ready SIG$1"
}

@test "a command that traps a signal sees it once, and its status comes through" {
    cp "$BATS_TEST_DIRNAME/../fixtures/work-count-signals.py" count.py
    for signal in INT TERM HUP USR1 USR2; do
        start -- python3 count.py
        counted_once "$signal" "$SBX_PID"
    done
}

@test "a signal to sbx's whole process group arrives once too" {
    cp "$BATS_TEST_DIRNAME/../fixtures/work-count-signals.py" count.py
    for signal in INT TERM; do
        set -m
        start -- python3 count.py
        set +m
        counted_once "$signal" "-$SBX_PID"
    done
}

@test "a signal that the command does not handle ends the run with 128+N" {
    for signal in INT TERM HUP USR1 ALRM; do
        start -- sh -c 'echo ready; exec sleep 100'
        stop "$signal"
    done
}

@test "a command can signal itself and its children" {
    for signal in TERM KILL SEGV ABRT; do
        run box -- sh -c 'ulimit -c 0; kill -"$1" $$; sleep 5' sh "$signal"
        equal "$status" $((128 + $(kill -l "$signal")))
    done
    run -143 box -- sh -c 'sleep 100 & kill $!; wait $!'
    run -124 box -- timeout 0.01 sleep 100
}

@test "every exit status comes through, sbx's own codes included" {
    for code in 0 1 2 42 121 122 123 125 127 130 255; do
        run "-$code" box -- sh -c "exit $code"
        equal "$output" ""
    done
}

@test "the command inherits the caller's ignored and blocked signals, and no others" {
    local show=(python3 -c 'from signal import *
print([n for n in range(1, 32) if getsignal(n) == SIG_IGN], pthread_sigmask(SIG_BLOCK, []))')
    for change in --default-signal --ignore-signal=HUP,INT,CHLD --block-signal=USR1,TERM; do
        run -0 env "$change" sbx run -q --backend "$BACKEND" -- "${show[@]}"
        equal "$output" "$(env "$change" "${show[@]}")"
    done
}

@test "file operations happen once each under a storm of signals" {
    touch .env
    run -0 box -- python3 -c '
import os, signal
signal.signal(signal.SIGALRM, lambda *_: None)
signal.siginterrupt(signal.SIGALRM, False)
signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
for _ in range(500):
    os.mkdir("made")
    os.rename("made", "moved")
    os.rmdir("moved")
signal.setitimer(signal.ITIMER_REAL, 0)
print("done")'
    equal "$output" "done"
}

@test "a signal handler interrupts a blocked connect or FIFO open, in any number of threads" {
    touch .env
    run -0 timeout -s KILL 20 sbx run -q --backend "$BACKEND" -- python3 -ISc '
import os, signal, socket, threading
server, first = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
server.bind("full")
server.listen(0)
first.connect("full")
os.mkfifo("fifo")
signal.signal(signal.SIGALRM, signal.default_int_handler)
for _ in range(2):
    for block in (lambda: socket.socket(socket.AF_UNIX).connect("full"), lambda: open("fifo")):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            block()
        except KeyboardInterrupt:
            print("interrupted")
    threading.Thread(target=threading.Event().wait, daemon=True).start()'
    equal "${lines[*]}" "interrupted interrupted interrupted interrupted"
}
