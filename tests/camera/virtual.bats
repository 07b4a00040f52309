#!/usr/bin/env bats
# The virtual camera, on the real v4l2loopback driver.
# shellcheck disable=SC2030,SC2031 # each test has processes of its own

load guest
load ../e2e/display
load virtual

setup() {
    guest_setup
    reload v4l2loopback card_label=Calls
}

teardown() {
    virtual_teardown
}

# ffmpeg_reads CHAIN
ffmpeg_reads() {
    ffmpeg -v error -y -f v4l2 -i "$DEVICE" -vf 'select=gte(n\,4)' -frames:v 1 \
        -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt bgr24 read.bgr
    is_card read.bgr "$1"
}

@test "FFmpeg reads the filtered picture, and again after a restart" {
    start_feed "$CARD.png" -f mirror -o "$DEVICE"
    has_said "virtual camera: $DEVICE, \"Calls\", 128x64 YUYV"
    ffmpeg_reads mirror
    stop_feed
    run ! has_said "$DEVICE: "

    v4l2-ctl -d "$DEVICE" --info >/dev/null
    start_feed "$CARD.png" -f box=31 -o virtual
    ffmpeg_reads box=31
}

@test "a program that reads the device keeps its size through a crash and a restart" {
    start_feed "$CARD.png" -f rotate=90 -o virtual
    start_reader
    wait_until take_readers_frame
    kill -KILL "$APP_PID"
    app_exits_with 137

    start_feed "$CARD.png" -f none -o virtual
    has_said "$DEVICE: the picture is fitted to that size, since the device did not take 128x64"
    wait_until eval '! reader_sees_black'
    # 64x32 between two bars of 48 rows.
    head -c $((64 * 2 * 48)) frame.raw >top.raw
    tail -c $((64 * 2 * 48)) frame.raw >bottom.raw
    is_black top.raw $((64 * 2 * 48))
    is_black bottom.raw $((64 * 2 * 48))
    tail -c +$((64 * 2 * 48 + 1)) frame.raw | head -c $((64 * 2 * 32)) >middle.raw
    "$TOOLS/compare" middle.raw "$CARD-half.yuyv" 4
}

@test "a fixed format is honoured, or named if it cannot be" {
    fix_format 128 64 BGR3
    start_feed "$CARD.png" -f mirror -o virtual
    grab
    "$TOOLS/reference" mirror bgr24 128 64 <"$CARD.bgr" | cmp - frame.raw
    stop_feed

    reload v4l2loopback
    fix_format 128 64 RGBP
    is_refused "$DEVICE: it is fixed to 128x64 RGBP" "$CAMSIEVE" "$CARD.png" -o virtual
}

@test "an odd size is made even, and one too large is fitted to the driver's limit" {
    reload v4l2loopback devices=2 video_nr=10,11 exclusive_caps=1,0 max_width=50
    start_feed "$CARD.png" -f none -o "$DEVICE"
    has_said "$DEVICE: the picture is fitted"
    grab
    [[ $(wc -c <frame.raw) == $((50 * 64 * 2)) ]]
    OTHER_PID=$APP_PID

    # "virtual" passes over the camera that is taken.
    start_feed "$CARD.png" -f crop=49:33 -o virtual
    grep -q 'virtual camera: /dev/video11, .* 50x34 YUYV' app.log
    wait_until has_said '/dev/video11: Chrome will not list this camera'
    grab /dev/video11
    tail -c 100 frame.raw >row.raw
    is_black row.raw 100
    # The driver's own frame size is a whole number of pages.
    [[ $(dd if=/dev/video11 bs=1M count=1 status=none | wc -c) == $((50 * 34 * 2)) ]]
}

# lists 'IN_USE PRODUCER'...
lists() {
    "$CAMSIEVE" --list-devices --json >devices.json
    jq -r '.virtual_cameras[] | "\(.in_use) \(.producer)"' devices.json | diff - <(printf '%s\n' "$@")
}

@test "a camera that FFmpeg feeds is listed so and refused, and works once FFmpeg has gone" {
    reload v4l2loopback devices=2 video_nr=10,11 exclusive_caps=1,0
    ffmpeg -v error -nostdin -re -f lavfi -i color=s=128x64:r=30,format=yuyv422 \
        -f v4l2 "$DEVICE" -f v4l2 /dev/video11 3>&- &
    OTHER_PID=$!
    wait_until is_fed /dev/video11
    is_refused "$DEVICE: ffmpeg already feeds this" "$CAMSIEVE" "$CARD.png" -o virtual
    lists 'true ffmpeg' 'true ffmpeg'
    # Asking has done that stream no harm.
    sends_black
    end "$OTHER_PID"

    # A program that only has a device open does not feed it.
    { sleep infinity <&4 3>&- & } 4</dev/video11
    OTHER_PID=$!
    start_feed "$CARD.png" -f mirror -o "$DEVICE"
    lists 'true camsieve' 'false null'
    sends_card mirror
}

ctl() {
    "$(dirname "$CAMSIEVE")/camsievectl" --timeout 60 --wait "$@"
}

readers_are() {
    [[ $(ctl get readers) == "$1" ]]
}

@test "the switch takes a free device, which says whether it is read, and else tries PipeWire" {
    export XDG_RUNTIME_DIR=$PWD PIPEWIRE_REMOTE=$PWD/no-server
    "$CAMSIEVE" -b cpu --demo -s 128x64 --fps 5 --headless -f none 2>app.log 3>&- &
    APP_PID=$!
    ctl set virtual on
    wait_until has_said "virtual camera: $DEVICE"
    readers_are off
    start_reader
    wait_until readers_are on
    end "$OTHER_PID"
    wait_until readers_are off

    "$CAMSIEVE" -b cpu --demo -s 128x64 --fps 5 --headless --name second 2>second.log 3>&- &
    OTHER_PID=$!
    run -1 ctl --name second set virtual on
    [[ $output == *'no PipeWire server'* ]]
}

@test "on demand, the camera is open only while a program reads" {
    plug_card
    start_feed "$USB_DEVICE" -f mirror --on-demand -o virtual
    has_said "virtual camera: $DEVICE, \"Calls\", 128x64 YUYV"
    wait_until camera_is_closed

    # Neither a probe nor a program that only holds the device counts.
    { sleep infinity <&4 3>&- & } 4<"$DEVICE"
    OTHER_PID=$!
    for _ in {1..8}; do
        v4l2-ctl -d "$DEVICE" --list-formats-ext | grep -q 128x64
        sleep 0.25
        camera_is_closed
    done
    end "$OTHER_PID"

    start_reader
    wait_until camera_is_open
    wait_until reader_sees_card mirror
    end "$OTHER_PID"
    wait_until camera_is_closed

    # Nothing of that call is left for the next, which comes by read().
    read_frame
    is_black frame.raw "$FRAME_BYTES"
    dd if="$DEVICE" of=/dev/null bs=1M status=none 3>&- &
    OTHER_PID=$!
    wait_until camera_is_open
    end "$OTHER_PID"
    wait_until camera_is_closed
    stop_feed
}

@test "on demand, another user's program counts as a reader too" {
    plug_card
    chmod 666 "$DEVICE" "$USB_DEVICE"
    CAMSIEVE=$(as_nobody) start_feed "$USB_DEVICE" -f mirror --on-demand -o virtual
    wait_until camera_is_closed
    start_reader
    wait_until reader_sees_card mirror
    camera_is_open
    end "$OTHER_PID"
    wait_until camera_is_closed
}
