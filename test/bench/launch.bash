# Launching `true`.
mkdir plain repository
echo '{"workspace": {"read": "allow", "write": "allow"}}' >plain.json
git -C repository init -q
touch repository/.env
cd plain || exit

# The smallest view that runs ordinary programs: far fewer mounts than sbx makes.
bubblewrap=(bwrap --unshare-all --die-with-parent --new-session --ro-bind /usr /usr
    --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 --ro-bind /etc /etc
    --proc /proc --dev /dev --tmpfs /tmp --bind "$PWD" "$PWD")
default=(--workspace ../repository --chdir ../repository)

echo "Launch of true: median, and ratio to bubblewrap"
interleave 500 \
    "bubblewrap --unshare-all" "${bubblewrap[@]}" true ";" \
    "no sandbox" true ";" \
    "rung 1" sbx run --backend linux-rung1 -p ../plain.json -- true ";" \
    "rung 1, default profile in a repository" sbx run --backend linux-rung1 "${default[@]}" -- true ";" \
    "rung 2" sbx run --backend linux-rung2 -p ../plain.json -- true ";" \
    "rung 2, default profile in a repository" sbx run --backend linux-rung2 "${default[@]}" -- true
