# For suites about runs that must not start.
# shellcheck disable=SC2154 # bats' `run` sets output and stderr

# rejected CODE [FLAG...]: `run` exits with the code, says why on stderr alone, and starts nothing.
rejected() {
    run "-$1" --separate-stderr sbx run -q "${@:2}" -- echo started
    equal "$output" ""
    [[ -n $stderr ]] || fail "refused without a reason"
}

# says PART...: the last refusal holds each part.
says() {
    contains "$stderr" "$@"
}

# invalid JSON PART...: the profile is refused by a message with its file name and each part.
invalid() {
    profile "$1"
    rejected 123 -p "$PROFILE"
    says profile.json "${@:2}"
}
