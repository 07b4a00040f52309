# For tests of the virtual camera: a test card, camsieve in the background, and reading frames back.

DEVICE=/dev/video10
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
    grab "$DEVICE" && is_black frame.raw $((128 * 64 * 2))
}

plug_card() {
    usb_plug 128 64 30 "$CARD.yuyv" "$CARD.mjpeg"
}

camera_is_open() {
    find "/proc/$APP_PID/fd" -lname "$USB_DEVICE" 2>/dev/null | grep -q .
}

camera_is_closed() {
    ! camera_is_open
}

start_reader() {
    v4l2-ctl -d "$DEVICE" --stream-mmap 2>/dev/null 3>&- &
    OTHER_PID=$!
}

# One frame by read(). A second program that streamed would make the driver fail the first.
read_frame() {
    dd if="$DEVICE" of=frame.raw bs=1M count=1 status=none
}

reads_card() {
    read_frame && frame_is_card "$1"
}
