# The kinds of host that a guest can play. host_NAME runs as root in a fresh guest, before the tests.
# shellcheck disable=SC2034,SC2154 # shared with test/vm/run and test/vm/init

account=games # test/stage.bash's ordinary user
enter=()      # a command that runs bats
declare -A boot_parameters=([no_landlock]=lsm=yama)

# Debian's defaults, and a cgroup of the user's own with every controller.
host_stock() {
    local top=/sys/fs/cgroup group
    sysctl -q kernel.perf_event_paranoid=2 # upstream's default; Debian refuses all perf events
    modprobe -a dummy veth nf_tables nf_nat nft_{chain_nat,ct,nat,redir,reject_inet,socket,tproxy}
    mkdir -p "$top/delegated/tests"
    for group in "$top" "$top/delegated"; do
        sed -E 's/\w+/+&/g' "$group/cgroup.controllers" >"$group/cgroup.subtree_control"
    done
    chown "$account" "$top"/delegated/{,cgroup.{procs,subtree_control,threads}}
    chown -R "$account" "$top/delegated/tests"
    echo 0 >"$top/delegated/tests/cgroup.procs"
}

# Ubuntu's and Arch's default: a process traces only its descendants.
host_yama1() {
    sysctl -q kernel.yama.ptrace_scope=1
}

# Only CAP_SYS_PTRACE traces.
host_yama2() {
    sysctl -q kernel.yama.ptrace_scope=2
}

# Debian's own switch.
host_no_userns() {
    sysctl -q kernel.unprivileged_userns_clone=0
}

# The switch that every kernel has.
host_no_userns_quota() {
    sysctl -q user.max_user_namespaces=0
}

host_no_landlock() {
    : # see boot_parameters
}

host_masked_proc() {
    mount --bind /dev/null /proc/uptime
}

# /mnt/vfat and /mnt/casefold/folded ignore letter case.
host_caseless() {
    modprobe loop
    truncate -s 16M /var/{vfat,casefold}.img
    mkfs.vfat /var/vfat.img >/dev/null
    mkfs.ext4 -q -O casefold /var/casefold.img
    mount -o "loop,X-mount.mkdir,uid=$account" /var/vfat.img /mnt/vfat
    mount -o loop,X-mount.mkdir /var/casefold.img /mnt/casefold
    install -d -o "$account" /mnt/casefold/folded
    chattr +F /mnt/casefold/folded
}

# A rootless container, whose /proc is masked as Docker and Podman mask it.
host_crun() {
    mount --bind -o X-mount.mkdir / /mnt/container
    enter=("$stage/test/vm/in-container" /mnt/container)
}

# boot_systemd COMMAND...: hands the first process over to systemd, which runs the command.
boot_systemd() {
    systemd-sysusers
    mkdir -p /run/systemd/system
    cat >/run/systemd/system/tests.service <<END
[Unit]
DefaultDependencies=no
Wants=dbus.socket systemd-logind.service
After=dbus.socket systemd-logind.service
FailureAction=reboot-immediate
[Service]
ExecStart=$*
IgnoreSIGPIPE=no
END
    exec /usr/lib/systemd/systemd --unit tests.service --show-status=yes
}

# A login as sshd makes one: a session scope that the user cannot write, beside a user manager.
host_systemd() {
    local runtime
    runtime=/run/user/$(id -u "$account")
    mkfifo -m 666 /run/logged-in
    systemd-run -q -p PAMName=login --uid "$account" sh -c 'echo >/run/logged-in; exec sleep infinity'
    read -r -t 60 <>/run/logged-in
    echo 0 >"$(echo /sys/fs/cgroup/user.slice/*/session-*.scope)/cgroup.procs"
    enter=(env "XDG_RUNTIME_DIR=$runtime" "DBUS_SESSION_BUS_ADDRESS=unix:path=$runtime/bus")
}
