# For the tests of real cameras. camsieve runs in the background with its messages in app.log, and
# each frame that it puts out is named, a line each, in the file `seen`.

load guest
load ../e2e/display

camera_setup() {
    guest_setup
    ln -s "$CAMERA_TOOLS"/clips/* .
    reload vivid
}

camera_teardown() {
    [[ ${CAMERA_VM:-} ]] || return 0
    if [[ -f seen && -z ${BATS_TEST_COMPLETED:-} ]]; then uniq -c seen; fi
    stop_display
    local pid
    for pid in $(jobs -p); do
        kill "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
    wait_until has_no_usb_camera
}

has_no_usb_camera() {
    ! compgen -G '/sys/bus/usb/drivers/uvcvideo/*:*' >/dev/null
}

# plug PICTURE [OPTION]...: a USB camera that shows a, b, c or d at 10 fps.
plug() {
    usb_plug "${@:2}" 128 64 10 "$1.yuyv" "$1.mjpeg"
}

vivid() {
    v4l2-ctl -d /dev/video0 "$@"
}

# vivid_picture FILE: what vivid sends now, at 320x180 and without its clock, as grey.
vivid_picture() {
    vivid -c osd_text_mode=2 -v width=320,height=180,pixelformat=YUYV -p 30 --stream-mmap \
        --stream-count=1 --stream-to=vivid.yuyv >/dev/null
    "$TOOLS/reference" grey yuyv422 320 180 <vivid.yuyv >"$1"
}

# watch 'MAX_DIFFERENCE PICTURE...' ARGUMENT...
watch() {
    local known
    read -ra known <<<"$1"
    mkfifo frames
    : >seen
    "$CAMERA_TOOLS/pictures" "${known[@]}" <frames >>seen 3>&- &
    "$CAMSIEVE" -b cpu -f grey -o - --stats stats.json "${@:2}" >frames 2>app.log 3>&- &
    APP_PID=$!
}

has_seen_since() {
    local lines
    mapfile -t -s "$1" lines <seen
    ((${#lines[@]} >= 3)) && [[ ${lines[-1]} == "$2" ]]
}

# New frames come, and they are this picture.
sees() {
    local lines
    mapfile -t lines <seen
    wait_until has_seen_since "${#lines[@]}" "$1"
}

has_said_times() {
    (($(grep -c -- "$2" app.log) >= $1))
}

# says PATTERN [TIMES]
says() {
    wait_until has_said_times "${2:-1}" "$1"
}

# finish 'PICTURE...': a signal ends the run well, and it has put out these and nothing else.
finish() {
    kill -TERM "$APP_PID"
    app_exits_with 0
    [[ $(sort -u seen | paste -sd ' ') == "$1" ]]
    stats '.frames_in == .frames_out + .dropped and .latency_ms.p50 > 0'
}

stats() {
    jq -e "$1" stats.json >/dev/null || { cat stats.json && false; }
}

# refuses STATUS PATTERN COMMAND...: it says one thing, and writes nothing.
refuses() {
    local status=0
    "${@:3}" -b cpu -n 1 -o - >out.y4m 2>app.log || status=$?
    ((status == $1))
    grep -q -- "^camsieve: $2" app.log
    [[ $(wc -l <app.log) == 1 && ! -s out.y4m ]]
}
