#!/usr/bin/env bats
# The login service: its unit, and its command line against a real PipeWire.

load ../e2e/common
load ../e2e/remote
load ../e2e/pipewire
load ../e2e/pipewire_camera
load installed

setup_file() {
    project_make install PREFIX="$BATS_FILE_TMPDIR/my prefix"
    export UNIT="$BATS_FILE_TMPDIR/my prefix/share/systemd/user/camsieve.service"
}

setup() {
    remote_setup
    use_own_home
    export XDG_STATE_HOME=$PWD/state
}

teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || cat service.log || true
    remote_teardown
    stop_readers
    stop_cameras
    end_pipewire
}

# With this prefix, systemd's quoting is also that of xargs.
start_service() {
    ! compgen -G '/dev/video*' >/dev/null || skip "it would open this machine's camera"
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

@test "it waits for PipeWire and for a camera, with a plain picture as its first chain" {
    prepare_pipewire
    start_service
    start_pipewire
    wait_until has_node camsieve
    is chain none
    kill -TERM "$SERVICE_PID"
    wait "$SERVICE_PID"
}

@test "it opens the camera only for a reader, and comes back hidden after a crash" {
    printf '\353\200%.0s' $(seq $((32 * 18))) >white.yuyv
    printf '\020\200%.0s' $(seq $((32 * 18))) >black.yuyv
    start_pipewire
    start_camera front 255
    start_service
    wait_until has_node camsieve
    was_never_on front
    start_reader shown.yuyv YUY2
    wait_until ends_with shown.yuyv white.yuyv

    ctl set chain mosaic=12
    ctl set black on
    wait_until jq -e '.hidden_headless and .chain == ["mosaic=12"]' state/camsieve/resume.json
    kill -KILL "$SERVICE_PID"
    wait "$SERVICE_PID" || true
    start_service
    is chain mosaic=12
    stop_readers
    wait_until has_node camsieve
    : >front.log
    start_reader hidden.yuyv YUY2
    wait_until lamp_is front on
    wait_until has_frames hidden.yuyv black.yuyv $(($(size_of hidden.yuyv) / $(size_of black.yuyv) + 10))
    [[ $(tr -d '\020\200' <hidden.yuyv | wc -c) == 0 ]]
    ctl set black off
    wait_until ends_with hidden.yuyv white.yuyv
}
