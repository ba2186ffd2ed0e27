# Launching `true`.
mkdir plain repository
echo '{"workspace": {"read": "allow", "write": "allow"}}' >plain.json
git -C repository init -q
touch repository/.env
cd plain || exit

bubblewrap=(bwrap --unshare-all --die-with-parent --new-session --ro-bind /usr /usr
    --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
    --proc /proc --dev /dev --tmpfs /tmp --bind "$PWD" "$PWD")
same_view=(--tmpfs /var/tmp)
while read -r path; do
    same_view+=(--ro-bind "$path" "$path")
done < <(sbx run -q -p ../plain.json -- cut -d ' ' -f 5 /proc/self/mountinfo |
    grep -E '^/(etc|sys)/' | grep -v '^/sys/fs/cgroup/')
default=(--workspace ../repository --chdir ../repository)

echo "Launch of true: median, and ratio to the first"
interleave 500 \
    "bubblewrap, with all of /etc and no /sys" "${bubblewrap[@]}" --ro-bind /etc /etc true ";" \
    "bubblewrap, with the same view as rung 1" "${bubblewrap[@]}" "${same_view[@]}" true ";" \
    "no sandbox" true ";" \
    "rung 1" sbx run --backend linux-rung1 -p ../plain.json -- true ";" \
    "rung 1, default profile in a repository" sbx run --backend linux-rung1 "${default[@]}" -- true ";" \
    "rung 2" sbx run --backend linux-rung2 -p ../plain.json -- true ";" \
    "rung 2, default profile in a repository" sbx run --backend linux-rung2 "${default[@]}" -- true
