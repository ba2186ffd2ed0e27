#!/usr/bin/env bats
# Real clients reach real servers with no proxy setting: by target on rung 1, by port on rung 2.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load ../common
load ../boundary
load lab

setup_file() {
    lab_start "$BATS_FILE_TMPDIR/lab" nginx sshd
    cd "$LAB/www" || return

    git init -q source
    echo content >source/file
    git -C source add file
    git -C source -c user.name=Test -c user.email=test@ok.test commit -qm First
    git clone -q --bare source project.git
    git -C project.git update-server-info

    mkdir npm package
    echo '{"name": "greeting", "version": "1.0.0"}' >package/package.json
    echo 'module.exports = "hello"' >package/index.js
    tar czf greeting.tgz package
    jq '{name, "dist-tags": {latest: .version},
        versions: {(.version): (. + {dist: {tarball: "https://ok.test/greeting.tgz"}})}}' \
        package/package.json >npm/greeting
}

export GIT_SSL_CAINFO=ca.pem NODE_EXTRA_CA_CERTS=ca.pem
export GIT_SSH_COMMAND="ssh -F none -i key -o UserKnownHostsFile=known_hosts -o BatchMode=yes"

# online COMMAND...: with ok.test allowed, and with the report and the summary on stderr.
online() {
    local flags=(--port={22,443})
    ! on_rung1 || flags=(--target=ok.test:{22,443})
    loud "${flags[@]}" --env={GIT_SSL_CAINFO,GIT_SSH_COMMAND,NODE_EXTRA_CA_CERTS} -- "$@"
}

# fetches COMMAND...: the command prints the page at the URL that is its last argument.
fetches() {
    run -0 --separate-stderr online "$@" https://ok.test/hello
    equal "$output" hello
    eventually grep -qx "ok.test /hello" "$LAB/web.log"
}

# turned_away MESSAGE COMMAND...: it fails, and both it and sbx say why. Unconfined, it works.
turned_away() {
    rung1_only
    run ! online "${@:2}"
    contains "$output" "$1" "--target other.test:"
    equal "$(logged web; logged ssh)" ""
    run -0 on_host "${@:2}"
}

npm_install=(npm install --no-audit --no-fund --no-update-notifier --fetch-retries=0 --cafile=ca.pem
    greeting --registry)

@test "curl fetches over HTTPS" {
    fetches curl -sS --cacert ca.pem
}

@test "curl cannot reach another host at an allowed one's address" {
    rung1_only
    command=(curl -sS --cacert ca.pem --connect-to ::ok.test https://other.test/hello)
    run ! online "${command[@]}"
    contains "$output" "another host, other.test"
    equal "$(logged web)" ""
    equal "$(on_host "${command[@]}")" hello
}

@test "Python fetches over HTTPS" {
    fetches env SSL_CERT_FILE=ca.pem python3 -c \
        'import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read().decode())'
}

@test "Node's fetch works over HTTPS" {
    needs "Node is not installed" command -v node
    fetches node -e 'fetch(process.argv[1]).then(reply => reply.text()).then(console.log)'
}

@test "Java fetches over HTTPS" {
    needs "no JDK is installed" command -v javac
    quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
    keytool "${quick[@]/#/-J}" -importcert -noprompt -file ca.pem -keystore trust -storepass public
    echo 'class Fetch { public static void main(String[] args) throws Exception {
        java.net.URI.create(args[0]).toURL().openStream().transferTo(System.out); } }' >Fetch.java
    fetches java "${quick[@]}" -Djavax.net.ssl.trustStore{=trust,Password=public} Fetch.java
}

@test "git clones over HTTPS" {
    run -0 online git clone https://ok.test/project.git
    equal "$(<project/file)" content
}

@test "git clones over SSH" {
    run -0 online git clone lab@ok.test:www/project.git
    equal "$(<project/file)" content
    contains "$(logged ssh)" "Accepted publickey for lab from 192.0.2.1"
}

@test "git says which host it cannot reach over HTTPS, and sbx how to allow it" {
    turned_away "Could not resolve host: other.test" git clone https://other.test/project.git
}

@test "git says which host it cannot reach over SSH, and sbx how to allow it" {
    turned_away "Could not resolve hostname other.test" git clone lab@other.test:www/project.git
}

@test "npm installs a package" {
    needs "npm is not installed" command -v npm
    echo {} >package.json
    run -0 online "${npm_install[@]}" https://ok.test/npm/
    equal "$(node -p 'require("greeting")')" hello
}

@test "npm says which registry it cannot reach, and sbx how to allow it" {
    needs "npm is not installed" command -v npm
    echo {} >package.json
    turned_away "ENOTFOUND other.test" "${npm_install[@]}" https://other.test/npm/
}

@test "dig gets answers over UDP and TCP" {
    rung1_only
    for transport in +notcp +tcp; do
        run -0 --separate-stderr online dig "$transport" ok.test other.test
        contains "$output" "status: NOERROR" 198.18. "status: NXDOMAIN"
    done
}

@test "c-ares resolves a target" {
    rung1_only
    needs "Node is not installed" command -v node
    run -0 --separate-stderr online node -e 'for (const name of ["ok.test", "other.test"])
        dns.resolve4(name, (error, found) => console.log(name, error ? error.code : found[0]))'
    contains "$output" "ok.test 198.18." "other.test ENOTFOUND"
}

@test "musl resolves a target" {
    rung1_only
    needs "musl-gcc is not installed" command -v musl-gcc
    echo 'int main(int argc, char **argv) { struct addrinfo *found;
        return getaddrinfo(argv[1], 0, 0, &found) != 0; }' | musl-gcc -include netdb.h -static -o look-up -xc -
    run -0 online ./look-up ok.test
    run -1 online ./look-up other.test
    on_host ./look-up other.test
}
