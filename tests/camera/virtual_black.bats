#!/usr/bin/env bats
# What the virtual camera leaves in the driver's buffers: after a run, and between calls.
# shellcheck disable=SC2030,SC2031 # each test has processes of its own

load guest
load ../e2e/display
load virtual

setup() {
    guest_setup
    reload v4l2loopback max_buffers=$BUFFERS
}

teardown() {
    virtual_teardown
}

BUFFERS=8 # more than a reader asks for

buffers_are_black() {
    "$CAMERA_TOOLS/buffers" "$DEVICE" >buffers.raw && is_black buffers.raw $((BUFFERS * FRAME_BYTES))
}

# So that the buffers outlast every program, as they do while any has the device open.
keep_buffers() {
    v4l2-ctl -d "$DEVICE" -c keep_format=1
}

has_no_guardian() {
    ! grep -qsx vcam-guardian /proc/[0-9]*/comm
}

@test "a signal, a frame limit, the end of a file and a failure each leave every buffer black" {
    start_feed "$CARD.y4m" --loop -f mirror -o virtual
    keep_buffers
    sends_card mirror
    run ! buffers_are_black
    stop_feed
    has_no_guardian
    buffers_are_black
    read_frame
    is_black frame.raw "$FRAME_BYTES"

    "$CAMSIEVE" -b cpu "$CARD.y4m" -f none -n 9 -o virtual
    buffers_are_black
    "$CAMSIEVE" -b cpu "$CARD.y4m" -f none -o virtual
    buffers_are_black
    head -c -100 "$CARD.y4m" >cut.y4m
    run -1 "$CAMSIEVE" -b cpu cut.y4m -f none -o virtual
    [[ $output == *'virtual camera: '* ]]
    buffers_are_black
}

@test "a killed job leaves black too, by a guardian that holds nothing but the device" {
    plug_card
    set -m
    start_feed "$USB_DEVICE" -f mirror -o virtual 7>inherited
    set +m
    keep_buffers
    start_reader
    wait_until reader_sees_card mirror

    local guardian
    guardian=$(dirname "$(grep -lsx vcam-guardian /proc/[0-9]*/comm || true)")
    [[ $(readlink "$guardian"/fd/* | xargs) == "socket:"*"] $DEVICE /dev/null" ]]
    run -1 grep /dev/ "$guardian/maps"

    kill -KILL -- "-$APP_PID"
    app_exits_with 137
    wait_until reader_sees_black
    wait_until has_no_guardian
    end "$OTHER_PID"
    buffers_are_black
}

@test "a crash leaves black in MJPEG, and no end of a longer picture behind it" {
    fix_format 128 64 MJPG
    start_feed "$CARD.y4m" --loop -f none -o virtual
    grab
    local picture_bytes buffer_bytes i
    picture_bytes=$(wc -c <frame.raw)
    ulimit -c 0
    kill -SEGV "$APP_PID"
    app_exits_with 139
    wait_until has_no_guardian

    read_frame
    (($(wc -c <frame.raw) < picture_bytes))
    "$CAMERA_TOOLS/buffers" "$DEVICE" >buffers.raw
    buffer_bytes=$(($(wc -c <buffers.raw) / BUFFERS))
    cp frame.raw black.jpg
    truncate -s "$buffer_bytes" frame.raw
    for ((i = 0; i < BUFFERS; i++)); do cat frame.raw; done | cmp - buffers.raw
    "$CAMSIEVE" -b cpu black.jpg -f grey -o - | tail -c $((128 * 64)) >black.grey
    [[ $(od -An -v -tu1 -w1 black.grey | uniq | xargs) == 0 ]]
}

# more_than BYTES FILE
more_than() {
    (($(stat -c %s "$2") > $1))
}

# Version 0.12 would have camsieve take the look for a reader.
are_black_unnoticed() {
    local status=0
    kill -STOP "$APP_PID"
    buffers_are_black || status=$?
    kill -CONT "$APP_PID"
    return $status
}

@test "on demand, the buffers are black between calls, though another output keeps the camera on" {
    plug_card
    start_feed "$USB_DEVICE" -f mirror --on-demand -o virtual -o kept.y4m
    are_black_unnoticed
    wait_until more_than $((10 * FRAME_BYTES)) kept.y4m
    are_black_unnoticed

    start_reader
    wait_until reader_sees_card mirror
    end "$OTHER_PID"
    wait_until after 1 are_black_unnoticed
    camera_is_open
}

after() {
    sleep "$1" && "${@:2}"
}
