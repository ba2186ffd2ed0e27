#!/usr/bin/env bats
# A user at a terminal cannot tell that sbx is there.
# shellcheck disable=SC2016 # scripts in single quotes expand on the terminal

load ../common

# session <STEPS: plays the steps against an interactive bash whose prompt shows the last status,
# and where $BOX runs a command in the sandbox. At the end the terminal must be as it was.
session() {
    # No line editing, or bash would repair the terminal's modes by itself.
    run -0 env PS1='[$?]> ' BOX="sbx run -q --backend $BACKEND --" \
        python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" 80 bash --norc --noediting -i <<STEPS
see [0]>
type modes=\$(stty -g)
see [0]>
$(cat)
type test "\$(stty -g)" = "\$modes"; exit
STEPS
}

@test "the command reads lines and EOF from the terminal, echoed once" {
    session <<'STEPS'
        type $BOX sh -c 'echo ready$?; tr a-z A-Z'
        see ready0
        type hello
        see HELLO
        key ^D
        see [0]>
STEPS
    equal "$(grep -c hello <<<"$output")" 1
}

@test "only the streams that are terminals outside are terminals inside" {
    echo 'for fd in 0 1 2; do test -t $fd && seen=$seen$fd; done; echo "terminals=$seen."' >which
    session <<'STEPS'
        type $BOX sh which
        see terminals=012.
        see [0]>
        type true | $BOX sh which
        see terminals=12.
        see [0]>
        type $BOX sh which 2>/dev/null
        see terminals=01.
        see [0]>
        type $BOX sh which >file
        see [0]>
STEPS
    equal "$(<file)" terminals=02.
}

@test "all of a long output reaches the terminal unchanged, although the command exits at once" {
    python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" 80 \
        sbx run -q --backend "$BACKEND" -- seq 40000 >"$ROOT/shown"
    seq 40000 | cmp - "$ROOT/shown"
}

@test "closing the terminal hangs the command up" {
    run -7 python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" 80 \
        sbx run -q --backend "$BACKEND" -- \
        sh -c 'trap "exit 7" HUP; echo ready; while :; do sleep 0.02; done' <<'STEPS'
        see ready
        close
STEPS
}

@test "the command sees the terminal's size, and each change of it" {
    echo 'trap "stty size" WINCH; stty size; while :; do sleep 0.02; done' >sizes
    session <<'STEPS'
        type $BOX sh sizes
        see 24 80
        resize 50 132
        see 50 132
        resize 10 40
        see 10 40
        key ^C
        see [130]>
STEPS
}

@test "Ctrl-C and Ctrl-\\ arrive once each, also when the input is not the terminal" {
    cp "$BATS_TEST_DIRNAME/../fixtures/work-count-signals.py" count.py
    for redirection in '' '</dev/null'; do
        session <<STEPS
            type \$BOX python3 count.py $redirection
            see ready
            key ^C
            see SIGINT
            key ^\\
            see [42]>
STEPS
        equal "$(grep -c SIGINT <<<"$output")" 1
    done
}

@test "Ctrl-C reaches the command's children as well" {
    echo 'trap : INT; sh -c "echo ready; exec sleep 100"; echo "child=$?"' >parent
    for redirection in '' '</dev/null' '</dev/null 2>&1 | (trap "" INT; cat)'; do
        session <<STEPS
            type \$BOX sh parent $redirection
            see ready
            key ^C
            see child=130
            see [0]>
STEPS
    done
}

@test "Ctrl-C ends a calling script's loop" {
    for redirection in '' '</dev/null' '| cat'; do
        echo "for i in 1 2; do \$BOX sh -c 'echo ready; exec sleep 100' $redirection; touch next; done" >loop
        session <<'STEPS'
            type bash loop
            see ready
            key ^C
            see [130]>
STEPS
        [[ ! -e next ]]
    done
}

@test "Ctrl-Z gives the shell back, and fg resumes with the new size" {
    session <<'STEPS'
        type $BOX sh -c 'echo ready$?; read -r word; echo "got $word at $(stty size)"; exit 7'
        see ready0
        key ^Z
        see Stopped
        see [148]>
        resize 30 100
        type echo shell$((1 + 1))
        see shell2
        type fg
        see exit 7
        type words
        see got words at 30 100
        see [7]>
STEPS
}

@test "Ctrl-Z really stops the command, and bg lets it finish" {
    echo 'echo ready; read -r _ <go; echo resumed' >waits
    echo 'until ps -o stat= -p "$(pgrep -fx "sh $PWD/waits")" | grep -q T; do sleep 0.02; done' >stopped
    mkfifo go
    for redirection in '' '</dev/null'; do
        session <<STEPS
            type \$BOX sh \$PWD/waits $redirection
            see ready
            key ^Z
            see [148]>
            type sh stopped; bg; echo >go; wait %1
            see resumed
            see [0]>
STEPS
    done
}

@test "a run in the background leaves the keyboard to the shell, until fg" {
    session <<'STEPS'
        type $BOX sh -c 'echo ready$?; read -r word; echo "got $word"' &
        see ready0
        type echo shell$((1 + 1))
        see shell2
        type fg
        see read -r word
        type words
        see got words
        see [0]>
STEPS
}

@test "an interactive bash inside has job control" {
    session <<'STEPS'
        type $BOX env PS1='inner $?> ' bash --norc -i
        see inner 0>
        type sh -c 'trap "echo again$?" CONT; echo ready$?; while :; do read -r _; done'
        see ready0
        key ^Z
        see inner 148>
        type fg
        see again0
        key ^C
        see inner 130>
        type exit 7
        see [7]>
STEPS
    lacks "$output" "no job control"
}

@test "a pager after a pipe gets the keyboard while the command still writes" {
    needs "less is not installed" command -v less
    session <<'STEPS'
        type $BOX seq -f line%g 999999 | less -P paging
        see line23
        see paging
        key f
        see line46
        see paging
        key q
        see [0]>
STEPS
}

@test "a pager inside reads the keyboard while its input is a pipe" {
    needs "less is not installed" command -v less
    session <<'STEPS'
        type seq -f line%g 999 | $BOX less -P paging
        see line23
        see paging
        key f
        see line46
        see paging
        key q
        see [0]>
STEPS
}

@test "a password prompt does not echo" {
    session <<'STEPS'
        type $BOX python3 -c 'import getpass; print("length", len(getpass.getpass()))'
        see Password:
        type hunter2
        see length 7
        see [0]>
STEPS
    lacks "$output" hunter2
}

@test "the terminal is usable after a command that left it raw, failed to start or was killed" {
    session <<'STEPS'
        type $BOX stty raw -echo
        see [0]>
        type $BOX no-such-command
        see [127]>
        type $BOX sh -c 'stty raw -echo; kill -KILL $$'
        see [137]>
        type timeout --foreground 0.3 $BOX sleep 100
        see [124]>
STEPS
}

@test "a signal key that the command chose signals the command, and not its caller" {
    # A terminal answers some queries by itself, so the command could have such a key pressed.
    echo 'trap "echo inside$?; exit" "$2"; stty "$1" R; echo ready
        sleep 100 & wait' >keys
    echo 'trap "touch signalled" "$2"; $BOX sh keys "$@"; true' >caller
    for key in 'quit QUIT' 'intr INT' 'susp TSTP'; do
        session <<STEPS
            type sh caller $key
            see ready
            type R
            see inside
            see [0]>
STEPS
        [[ ! -e signalled ]]
    done
}

@test "a command that stops and goes on by itself does not leave sbx stopped" {
    echo '(until grep -q "^State:.T" /proc/$$/status; do sleep 0.02; done; kill -CONT $$) &
        kill -STOP $$; echo resumed' >pauses
    # From a script, where nobody would continue sbx: with a shell above it, and without one.
    echo '$BOX sh pauses; echo "status=$?"' >caller
    session <<'STEPS'
        type sh caller
        see resumed
        see status=0
        see [0]>
STEPS
    run -0 env BOX="sbx run -q --backend $BACKEND --" \
        python3 "$BATS_TEST_DIRNAME/../fixtures/pty-drive.py" 80 sh caller
    equal "${lines[*]}" "resumed status=0"
}
