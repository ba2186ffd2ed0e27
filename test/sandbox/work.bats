#!/usr/bin/env bats
# Everyday programs behave inside as they do outside.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common

# A socket's path holds 107 bytes, and the fixtures' own TMPDIR takes most of them.
use_short_tmpdir() {
    unset TMPDIR
}

@test "make builds and tests a C project that holds its own profile and repository" {
    git init -q
    mkdir src
    echo '{"extends": ["default"]}' >p.json
    echo TOKEN=secret >.env
    echo 'int answer(void) { return 42; }' >src/answer.c
    printf '%s\n' '#include <stdio.h>' 'int answer(void);' \
        'int main(void) { printf("%d\n", answer()); }' >main.c
    printf '%b\n' 'out/log: out/app' '\tout/app >$@.new && mv $@.new $@' \
        'out/app: main.o libanswer.a' '\tmkdir -p out && $(CC) -o $@ $^' \
        'libanswer.a: src/answer.o' '\t$(AR) rcs $@ $^' \
        'clean:' '\trm -r out *.o *.a src/*.o' >Makefile
    # Rung 2 cannot execute anything new beside a hidden file.
    on_rung1 || rm .env

    sbx run --backend "$BACKEND" --profile p.json -- make -j2
    equal "$(<out/log)" 42
    sbx run --backend "$BACKEND" --profile p.json -- make --question
    sbx run --backend "$BACKEND" --profile p.json -- make clean
    equal "$(echo ./* src/*)" "./Makefile ./main.c ./p.json ./src src/answer.c"
}

@test "a program built beside a hidden file runs, or the report says that it cannot" {
    echo TOKEN=secret >.env
    echo 'int main(void) { return 7; }' >main.c
    run box -- sh -c 'cc -o app main.c && ./app'
    if ((status != 7)); then
        equal "$BACKEND $status" "linux-rung2 126"
        contains "$(report | jq -r '.report[] | select(.status == "narrowed") | .detail')" execut
    fi
    run -7 box -- ./app
}

@test "a Python process pool returns results, however it starts its workers" {
    cat >pool.py <<'PY'
import concurrent.futures, multiprocessing, sys
if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    with concurrent.futures.ProcessPoolExecutor(2, context) as pool:
        print(sum(pool.map(abs, range(-10, 0))))
PY
    use_short_tmpdir
    for method in fork spawn forkserver; do
        run -0 box -- python3 pool.py "$method"
        equal "$output" 55
    done
}

@test "processes share memory by name" {
    run -0 box -- python3 -c '
import os
from multiprocessing.shared_memory import SharedMemory
block = SharedMemory(create=True, size=1)
if os.fork() == 0:
    attached = SharedMemory(block.name)
    attached.buf[0] = 42
    os._exit(0)
os.wait()
print(block.buf[0])
block.unlink()'
    equal "$output" 42
}

@test "asyncio wakes up for a slow thread and a child process with the network off" {
    run -0 box -- timeout 20 python3 -c '
import asyncio, time
async def main():
    await asyncio.to_thread(time.sleep, 0.1)
    child = await asyncio.create_subprocess_exec("sh", "-c", "exit 3")
    print(await child.wait())
asyncio.run(main())'
    equal "$output" 3
}

# talk FAMILY TYPE ADDRESS: a child sends a word to its parent. The address is Python.
talk() {
    use_short_tmpdir
    run box -- timeout 20 python3 -c "
import os, socket
server = socket.socket(socket.$1, socket.$2)
server.bind($3)
stream = server.type != socket.SOCK_DGRAM
if stream:
    server.listen()
client = socket.socket(server.family, server.type)
if os.fork() == 0:
    client.connect(server.getsockname())
    client.send(b'hello')
elif os.wait()[1] == 0:
    print((server.accept()[0] if stream else server).recv(5).decode())"
}

@test "processes talk over Unix sockets in TMPDIR, the home and the workspace" {
    touch .env
    for address in 'os.environ["TMPDIR"] + "/s"' 'os.environ["HOME"] + "/s"' '"relative"'; do
        talk AF_UNIX SOCK_STREAM "$address"
        equal "$output" hello
    done
    talk AF_UNIX SOCK_SEQPACKET 'os.environ["TMPDIR"] + "/packets"'
    equal "$output" hello
}

@test "datagram and abstract Unix sockets work inside, or the report says that they cannot" {
    talk AF_UNIX SOCK_DGRAM 'os.environ["TMPDIR"] + "/s"'
    [[ $output == hello ]] || contains "$(row unix-sockets)" narrowed datagram
    talk AF_UNIX SOCK_STREAM "'\\0sbx-test-$$'"
    [[ $output == hello ]] || contains "$(row unix-sockets)" narrowed abstract
}

@test "processes talk over a loopback port that the kernel picked, or rung 2 says that they cannot" {
    talk AF_INET SOCK_STREAM '("localhost", 0)'
    if on_rung1; then
        equal "$output" hello
        talk AF_INET SOCK_DGRAM '("127.0.0.1", 0)'
        equal "$output" hello
    else
        contains "$output" Error
        contains "$(report | jq -r '.report[].detail')" loopback
    fi
}

@test "the user, the group and the owner of files are the same as outside" {
    local script='id -un; id -u; id -gn; touch "$1"; stat -c %U:%G . "$1"'
    equal "$(box -- sh -c "$script" sh inside)" "$(sh -c "$script" sh outside)"
    equal "$(stat -c %u:%g inside)" "$(stat -c %u:%g outside)"
}

@test "a uid without a passwd entry can work, with or without HOME" {
    local stranger=(unshare --map-user=54321 --map-group=54321)
    needs "user namespaces are refused" "${stranger[@]}" true
    run ! getent passwd 54321
    for unset in UNRELATED HOME; do
        run -0 env -u "$unset" "${stranger[@]}" sbx run -q --backend "$BACKEND" -- \
            sh -c 'touch "${HOME:?}/file" "${TMPDIR:?}/file" file && id -u'
        equal "$output" 54321
    done
}

@test "the command gets a writable home when HOME is unset, empty or absent from the disk" {
    for change in -uHOME HOME= "HOME=$ROOT/absent"; do
        run -0 env "$change" sbx run -q --backend "$BACKEND" -- \
            sh -c 'echo kept >"${HOME:?}/sbx-test-file" && cat "$HOME/sbx-test-file"'
        equal "$output" kept
    done
    [[ ! -e $ROOT/absent ]]
}

@test "a command is found with an empty environment" {
    run -0 env -i "$BIN/sbx" run -q --backend "$BACKEND" -- echo found
    equal "$output" found
}

@test "arguments arrive byte for byte" {
    local arguments=("it's" '"quoted"' '!' '!!' '$HOME' '`id`' '*' $'two\nlines' $'\xff\xfe' '' ' '
        "\\" -- --help -q é "$(printf '%0100000d' 0)" '')
    cmp <(box -- printf '%s\0' "${arguments[@]}") <(printf '%s\0' "${arguments[@]}")
}

@test "twenty thousand arguments arrive" {
    mapfile -t arguments < <(seq 20000)
    cmp <(box -- printf '%s\n' "${arguments[@]}") <(seq 20000)
}

@test "environment values arrive byte for byte" {
    local value=$'a=b "c" $HOME\n\xff'
    equal "$(KEPT=$value box --env KEPT -- printenv KEPT)" "$value"
    equal "$(box --env "GIVEN=$value" -- printenv GIVEN)" "$value"
}

@test "the command keeps its name, the umask and the limit on open files" {
    local script='echo "$0"; umask; ulimit -Sn'
    umask 027
    ulimit -Sn 300
    equal "$(box -- sh -c "$script")" "$(sh -c "$script")"
}

@test "a script without an interpreter line runs as it does from a shell" {
    echo 'echo "ran $1"' >script
    chmod +x script
    equal "$(box -- ./script once)" "ran once"
}

@test "a toolchain in the home runs through its shims, and its credentials stay unreadable" {
    # tool SHIM PROGRAM HOME: the last is how this version manager's shim finds the home.
    tool() {
        mkdir -p "$HOME/${1%/*}" "$HOME/${2%/*}"
        printf '#!/bin/sh\nexec "%s" "$@"\n' "$3/$2" >"$HOME/$1"
        chmod +x "$HOME/$1"
        cp /bin/echo "$HOME/$2"
        PATH=$HOME/${1%/*}:$PATH
    }
    tool .pyenv/shims/python .pyenv/versions/3.12.0/bin/python '${PYENV_ROOT:-$HOME/.pyenv}/..'
    tool .cargo/bin/rustc .rustup/toolchains/stable/bin/rustc '${RUSTUP_HOME:-$HOME/.rustup}/..'
    tool .nvm/versions/node/v20/bin/npm .nvm/versions/node/v20/lib/npm '${0%/.nvm/*}'

    for name in python rustc npm; do
        equal "$(box -- "$name" "$name ran")" "$name ran"
        equal "$(box -- sh -c '"$1" nested' sh "$name")" nested
    done
    for secret in .cargo/credentials.toml .cargo/credentials .npmrc .pypirc; do
        echo token >"$HOME/$secret"
        denied -- 'cat "$1"' "$HOME/$secret"
        lacks "$output" token
        equal "$(<"$HOME/$secret")" token
    done
    denied -- 'echo changed >>"$1"' "$HOME/.pyenv/shims/python"
    lacks "$(<"$HOME/.pyenv/shims/python")" changed
    echo changed >>"$HOME/.pyenv/shims/python"
}

@test "gdb stops a program at a breakpoint and reads its memory" {
    needs "gdb is not installed" command -v gdb
    echo 'int answer = 42; int main(void) { return 0; }' | cc -g -o app -xc -
    run -0 box -- gdb -q -nx -batch -ex 'break main' -ex run -ex 'print answer' -ex continue ./app
    contains "$output" '$1 = 42' 'exited normally'
    lacks "$output" 'address space randomization'
}

@test "strace follows a command and its children" {
    needs "strace is not installed" command -v strace
    touch .env
    box -- strace -f -o trace sh -c 'mkdir made; /bin/echo traced'
    contains "$(<trace)" 'write(1, "traced\n"' '"made"'
    [[ -d made ]]
}

@test "AddressSanitizer passes a sound program, and reports an overflow and a leak" {
    cat >app.c <<'C'
#include <stdlib.h>
int main(int argc, char **argv)
{
    char *block = malloc(1);
    block[argv[1][0] == 'o'] = 0;
    for (int i = 0; argv[1][0] == 'l' && i < 9; i++)
        block = malloc(1);
    free(block);
}
C
    needs "AddressSanitizer is not installed" cc -g -fsanitize=address -o app app.c
    run -0 box -- ./app sound
    equal "$output" ""
    run -1 box -- ./app overflow
    contains "$output" heap-buffer-overflow app.c:5
    run ! box -- ./app leak
    contains "$output" 'detected memory leaks'
}

@test "sbx runs inside sbx, and both confine" {
    mkdir inner
    echo canary >outer
    run -0 box --chdir inner -- sbx run -q -- \
        sh -c 'echo made >file; cat ../outer "$1/canary" 2>/dev/null; cat file' sh "$OUTSIDE"
    equal "$output $(<inner/file)" "made made"
    equal "$(box --chdir inner -- cat ../outer)" canary
    run -7 box -- sbx run -q -- sh -c 'exit 7'
}

@test "a user whom only a name service knows has their name inside" {
    echo "directory-user:x:$(id -u):$(id -g)::$HOME:/bin/sh" >"$ROOT/passwd"
    echo "nobody:x:65534:65534::/:/bin/false" >"$ROOT/local-passwd"
    # shellcheck disable=SC2016 # the inner shell expands them
    local script='mount --bind "$1/local-passwd" /etc/passwd && shift &&
        exec unshare -U --map-user "$1" --map-group "$2" env "${@:3}"'
    local as_directory_user=(unshare -Urm bash -c "$script" bash "$ROOT" "$(id -u)" "$(id -g)"
        LD_PRELOAD="libnss_wrapper.so ${LD_PRELOAD:-}" NSS_WRAPPER_PASSWD="$ROOT/passwd"
        NSS_WRAPPER_GROUP=/etc/group)

    run -0 "${as_directory_user[@]}" id -un
    equal "$output" directory-user
    run "${as_directory_user[@]}" sbx run --backend "$BACKEND" -- id -un
    if on_rung1; then equal "${lines[-1]}" directory-user; else contains "$output" "not in /etc/passwd"; fi
}
