#!/usr/bin/env bats
# The login service: its unit, and its command line against a real PipeWire.

load ../e2e/common
load ../e2e/remote
load ../e2e/pipewire
load installed

setup() {
    remote_setup
    use_own_home
    export XDG_STATE_HOME=$PWD/state
    project_make install PREFIX="$PWD/my prefix" >/dev/null
    UNIT="$PWD/my prefix/share/systemd/user/camsieve.service"
}

teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || cat service.log || true
    remote_teardown
    stop_readers
    end_pipewire
}

# With this prefix, systemd's quoting is also that of xargs.
start_service() {
    local words
    mapfile -t words < <(sed -n 's/^ExecStart=//p' "$UNIT" | xargs printf '%s\n')
    in_background "${words[@]}" 2>>service.log
    SERVICE_PID=$!
    ctl --wait get black >/dev/null
}

@test "systemd finds no fault in the unit, and installing does not enable it" {
    need_programs systemd-analyze
    mkdir units
    printf '[Service]\nExecStart=/bin/true\n' >units/pipewire.service
    cp "$UNIT" units
    SYSTEMD_UNIT_PATH=$PWD/units: run -0 systemd-analyze --user --man=no verify units/camsieve.service
    [[ $output != *camsieve* ]]
    [[ $(ls "${UNIT%/*}") == camsieve.service ]]
}

@test "it waits for PipeWire, starts with a plain picture, and comes back hidden after a crash" {
    ! compgen -G '/dev/video*' >/dev/null || skip "it would open this machine's camera"
    prepare_pipewire
    start_service
    start_pipewire
    wait_until has_node camsieve
    is chain none
    is readers off

    ctl set chain mosaic=12
    ctl set black on
    wait_until jq -e '.hidden_headless and .chain == ["mosaic=12"]' state/camsieve/resume.json
    kill -KILL "$SERVICE_PID"
    wait "$SERVICE_PID" || true
    start_service
    is chain mosaic=12
    is black on
    kill -TERM "$SERVICE_PID"
    wait "$SERVICE_PID"
}
