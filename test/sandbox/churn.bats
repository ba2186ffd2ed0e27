#!/usr/bin/env bats
# Many launches at once, some of them killed. CHURN_LAUNCHES sets how many.
# shellcheck disable=SC2016 # scripts in single quotes expand inside the sandbox

load ../common
load ../cgroups

@test "concurrent launches, a tenth of them killed, leave no process, mount, cgroup or directory" {
    local limit=() pids
    ! can_make_cgroups || limit=(--pids 16)
    touch .env
    python3 "$BATS_TEST_DIRNAME/../fixtures/churn.py" "${CHURN_LAUNCHES:-200}" \
        sbx run -q --backend "$BACKEND" "${limit[@]}" -- \
        sh -c 'sleep 1000 & echo litter >"$TMPDIR/file"' >"$ROOT/pids" 3>&-
    mapfile -t pids <"$ROOT/pids"
    equal "${#pids[@]}" "${CHURN_LAUNCHES:-200}"

    # A killed run cannot tidy up, so the next one does.
    box "${limit[@]}" -- true
    eventually no_cgroups_of "${pids[@]}"
    lacks "$(</proc/self/mountinfo)" "$ROOT"
    equal "$(find "$TMPDIR" "$HOME" "$WS" -mindepth 1 ! -path "$TMPDIR/sbx-$EUID")" "$WS/.env"
}
