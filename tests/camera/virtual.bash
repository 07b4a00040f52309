# For tests of the virtual camera: a test card, camsieve in the background, and reading frames back.

DEVICE=/dev/video10

# A 128x64 card in several formats. It is smooth, so that subsampled chroma costs little, and has no
# symmetry.
make_cards() {
    CARD=$BATS_FILE_TMPDIR/card
    export CARD
    ffmpeg -v error -f lavfi -i 'color=s=128x64:r=1:d=1,format=gbrp,geq=r=30+1.5*X:g=40+2*Y:b=200-X/2-Y' \
        -pix_fmt rgb24 "$CARD.png" -f rawvideo -pix_fmt bgr24 "$CARD.bgr" \
        -f rawvideo -pix_fmt yuyv422 "$CARD.yuyv" -f mjpeg -q:v 1 -pix_fmt yuvj422p "$CARD.mjpeg"
}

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
