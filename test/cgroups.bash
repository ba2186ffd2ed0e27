# For suites whose expectations depend on whether this user may make cgroups.

# can_make_cgroups: judged from the host, so that a wrong refusal by sbx does not pass.
can_make_cgroups() {
    local own
    if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
        own=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
        [[ -w ${own%/*}/cgroup.procs || -S ${XDG_RUNTIME_DIR:-}/systemd/private ]]
    else
        [[ -w /sys/fs/cgroup/pids$(sed -n 's/^[0-9]*:pids://p' /proc/self/cgroup) ]]
    fi
}

# cgroups_of PID...: the cgroups that these sbx processes made. Others come and go meanwhile.
cgroups_of() {
    find /sys/fs/cgroup -type d -name 'sbx-run-*' 2>/dev/null |
        grep -Ff <(printf '/sbx-run-%s-\n' "$@") || true
}

# cgroup_with FILE PID: the one of them that has this file, as cgroup v1 has one per controller.
cgroup_with() {
    local directory
    for directory in $(cgroups_of "$2"); do
        [[ ! -e $directory/$1 ]] || echo "$directory"
    done
}

no_cgroups_of() {
    [[ -z $(cgroups_of "$@") ]]
}

# names_remedy TEXT: the text says how to get a cgroup.
names_remedy() {
    [[ $1 =~ "run as root"|"delegated cgroup"|"mount one" ]] || fail "no remedy in: $1"
}
