# For tests of the virtual camera: a test card, camsieve in the background, and reading frames back.

DEVICE=/dev/video10
FRAME_BYTES=$((128 * 64 * 2))
CARD=$(dirname "$CAMSIEVE")/tests/camera/clips/card # see make-clips

virtual_teardown() {
    local pid
    stop_display
    for pid in ${OTHER_PID:-} ${USB_PID:-}; do
        end "$pid" || true
    done
}

end() {
    kill "$1" 2>/dev/null
    wait "$1" || true
}

announces_camera() {
    has_said 'virtual camera: ' || has_ended "$APP_PID"
}

# Run camsieve with these arguments, its messages in app.log, until its virtual camera sends.
start_feed() {
    : >app.log
    "$CAMSIEVE" -b cpu "$@" 2>app.log 3>&- &
    APP_PID=$!
    wait_until announces_camera
    has_said 'virtual camera: '
}

stop_feed() {
    kill "$APP_PID"
    app_exits_with 0
}

# is_refused MESSAGE COMMAND...
is_refused() {
    run -1 "${@:2}"
    # shellcheck disable=SC2154 # set by run
    echo "$output"
    [[ $output == *"camsieve: $1"* ]]
}

# Prints the name of a camsieve that runs as another user.
as_nobody() {
    printf '#!/bin/sh\nexec setpriv --reuid=65534 "%s" --no-config "$@"\n' "$CAMSIEVE" >as-nobody
    chmod +x as-nobody
    echo "$PWD/as-nobody"
}

is_fed() {
    [[ $(<"/sys/class/video4linux/${1##*/}/format") ]]
}

# fix_format WIDTH HEIGHT FOURCC: as `v4l2loopback-ctl set-caps` does.
fix_format() {
    "$CAMERA_TOOLS/feed" "$DEVICE" "$3" "$1" "$2" "$CARD.yuyv" 3>&- &
    local feeder=$!
    wait_until is_fed "$DEVICE"
    v4l2-ctl -d "$DEVICE" -c keep_format=1
    end "$feeder"
}

# is_card FILE CHAIN: the BGR pixels are the card through that chain, but for trips through YUV.
is_card() {
    [[ -e expected-$2 ]] || "$TOOLS/reference" "$2" bgr24 128 64 <"$CARD.bgr" >"expected-$2"
    "$TOOLS/compare" "$1" "expected-$2" 10 2.5
}

# grab [DEVICE]: stream a few frames, as a program does, and leave the last in frame.raw. A device
# that has fallen silent gives no more than two.
grab() {
    timeout 60 v4l2-ctl -d "${1:-$DEVICE}" --stream-mmap --stream-skip=4 --stream-count=1 \
        --stream-to=frame.raw 2>/dev/null
}

frame_is_card() {
    "$TOOLS/reference" none yuyv422 128 64 <frame.raw >frame.bgr && is_card frame.bgr "$1"
}

sends_card() {
    grab "$DEVICE" && frame_is_card "$1"
}

# is_black FILE BYTES: as limited-range YUYV.
is_black() {
    [[ $(od -An -v -tx2 -w2 "$1" | uniq -c | xargs) == "$(($2 / 2)) 8010" ]]
}

sends_black() {
    grab "$DEVICE" && is_black frame.raw $FRAME_BYTES
}

plug_card() {
    usb_plug 128 64 10 "$CARD.yuyv" "$CARD.mjpeg"
}

camera_is_open() {
    find "/proc/$APP_PID/fd" -lname "$USB_DEVICE" 2>/dev/null | grep -q .
}

camera_is_closed() {
    ! camera_is_open
}

# A program in a call, which keeps all that it gets in call.raw. From version 0.13 no second one
# can read meanwhile.
start_reader() {
    : >call.raw
    v4l2-ctl -d "$DEVICE" --stream-mmap --stream-to=call.raw 2>/dev/null 3>&- &
    OTHER_PID=$!
}

# Leave the last whole frame of call.raw in frame.raw.
take_readers_frame() {
    local frames=$(($(stat -c %s call.raw) / FRAME_BYTES))
    ((frames > 0)) &&
        dd if=call.raw of=frame.raw bs=$FRAME_BYTES skip=$((frames - 1)) count=1 status=none
}

reader_sees_card() {
    take_readers_frame && frame_is_card "$1"
}

reader_sees_black() {
    take_readers_frame && is_black frame.raw $FRAME_BYTES
}

# One frame by read().
read_frame() {
    timeout 60 dd if="$DEVICE" of=frame.raw bs=1M count=1 status=none
}
