# Assertions for the suites that run only in a guest. test/vm/init sets GUEST_HOST.
# shellcheck disable=SC2154 # bats' `run` sets output

# series: the running kernel's, such as 6.1.
series() {
    uname -r | cut -d. -f1,2
}

# claimed [FLAG...]: the guarantees that are true on the rung under test.
claimed() {
    report "$@" | jq -r '.guarantees | with_entries(select(.value)) | keys | join(" ")'
}

# takes_rung2 WORD...: sbx picks rung 2, says why in these words, confines, and stops where a
# requirement needs rung 1.
takes_rung2() {
    # shellcheck disable=SC2016 # the sandboxed shell expands it
    local script='echo "$SBX_BACKEND" >>runs; echo changed >../outside/canary'
    run -2 sbx run -- sh -c "$script"
    contains "$output" "$@"
    equal "$(<runs) $(<"$OUTSIDE/canary")" "linux-rung2 canary"
    sh -c "$script"
    equal "$(<"$OUTSIDE/canary")" changed

    run -122 sbx run --require process-boundary -- touch started
    contains "$output" "$@"
    [[ ! -e started ]]
}
