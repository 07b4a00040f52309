# Real drivers that misbehave. A start of camsieve is slow here, so each run meets several faults.
# What camsieve does about each, and when, is tested in tests/app/source/camera.

load camera

setup() {
    camera_setup
}

teardown() {
    camera_teardown
}

@test "the program that uses a busy camera is named, and keeps its controls" {
    v4l2-ctl -d /dev/video0 -v width=320,height=180 -p 2 --stream-mmap --stream-to=held &>/dev/null 3>&- &
    wait_until test -s held
    refuses 1 "cannot open camera /dev/video0: it is busy, held by v4l2-ctl (process $!)" \
        "$CAMSIEVE" 0 --control brightness=7
    [[ $(vivid -C brightness) == 'brightness: 128' ]]
}

@test "a forbidden camera is not mistaken for none, and gets the cure" {
    cp "$CAMSIEVE" /run/camsieve
    refuses 1 'cannot open camera /dev/video0: Permission denied; .*usermod -aG video' \
        setpriv --reuid=65534 env XDG_CONFIG_HOME=/run/none /run/camsieve
}

@test "a metadata node gets the name of its capture node" {
    plug a
    refuses 1 'cannot open camera /dev/video3: .*metadata node; .* from /dev/video2$' "$CAMSIEVE" 3
}

@test "vivid: padding, wraparound, bad and lost frames, a dead queue, a disconnect and a replug" {
    vivid -c brightness=200,gain_automatic=0
    vivid_picture bright
    reload vivid
    vivid -c wrap_sequence_number=1,wrap_timestamp=2 \
        -v width=320,height=180,pixelformat=YUYV,bytesperline=704
    watch '0 bright' 0 -s 320x180 -r 10 --control gain=77 --control 'Gain, Automatic=off' \
        --control brightness=200 --control osd_text_mode=none
    sees bright
    says 'camera /dev/video0 (vivid): 320x180 YUYV at 10 fps, by userptr$'
    vivid -V | grep -q 'Bytes per Line *: 704'

    vivid -c inject_v4l2_buf_flag_error=1
    says 'sent a damaged frame: the driver has flagged it'
    vivid -c percentage_of_dropped_buffers=50
    wait_until has_seen_since $(($(wc -l <seen) + 40)) bright
    vivid -c percentage_of_dropped_buffers=0
    # The sequence number wraps after 128 frames.
    wait_until has_seen_since 128 bright

    vivid -c inject_fatal_streaming_error=1
    says 'camera /dev/video0 has failed: Input/output error; starting it again'
    says 'is back'
    vivid -c inject_vidioc_qbuf_error=1
    says 'has failed: Invalid argument'
    says 'is back' 2
    vivid -c disconnect=1 || true
    says 'has failed: No such device'
    says 'is back' 3
    sees bright

    vivid_unplug
    says 'was unplugged; waiting'
    vivid_plug
    says 'is back' 4
    sees bright
    [[ $(vivid -C gain,contrast | sort | paste -sd ' ') == 'contrast: 128 gain: 77' ]]
    finish bright
    stats '.capture == "userptr" and .dropped > 10 and .dropped <= .seconds * 10'
}

@test "a camera that refuses USERPTR is read by MMAP, padding and all" {
    vivid_picture bars
    vivid -v width=320,height=180,pixelformat=YUYV,bytesperline=704 -c inject_vidioc_qbuf_error=1
    watch '0 bars' 0 -s 320x180 -r 10
    sees bars
    finish bars
    stats '.capture == "mmap"'
}

resources() {
    local descriptors=("/proc/$APP_PID/fd"/*) threads=("/proc/$APP_PID/task"/*)
    echo "${#descriptors[@]} descriptors, ${#threads[@]} threads," \
        "$(grep -c /dev/video "/proc/$APP_PID/maps") buffers mapped"
}

has_resources() {
    [[ $(resources) == "$1" ]]
}

mappings() {
    wc -l <"/proc/$APP_PID/maps"
}

@test "unplugs leak nothing, in either format: 4 of them, or 20 with FULL=1" {
    plug a -y 5
    watch '3 a.luma b.grey' "$USB_DEVICE"
    sees a.luma
    local before mapped round rounds=4
    [[ $FULL != 1 ]] || rounds=20
    before=$(resources)
    for ((round = 1; round <= rounds; round++)); do
        usb_unplug
        says 'was unplugged' "$round"
        if ((round % 2)); then plug b; else plug a -y 5; fi
        says 'is back' "$round"
        # By now the allocator has its arenas, and the pool its frames.
        if ((round == 4)); then mapped=$(mappings); fi
    done
    sees a.luma
    wait_until has_resources "$before"
    # A leak would be at least one a round, or one in every other. Only the long run can tell.
    if [[ $FULL == 1 ]]; then (($(mappings) < mapped + 8)); fi
    finish 'a.luma b.grey'
}

@test "a stall, a cut frame and an unplug leave a recording running, at true speed" {
    plug a
    watch '0 a.grey b.grey' "$USB_DEVICE" -o call.mkv
    sees a.grey
    kill -USR2 "$USB_PID"
    sees a.grey
    kill -USR1 "$USB_PID"
    says 'camera /dev/video2 has sent nothing for . s; still waiting'
    kill -USR1 "$USB_PID"
    says 'camera /dev/video2 (.*) is back'
    usb_unplug
    says 'camera /dev/video2 was unplugged'
    plug b
    sees b.grey
    usb_unplug
    says 'was unplugged' 2
    finish 'a.grey b.grey'

    ffmpeg -v error -i call.mkv -r 10 -pix_fmt gray -f yuv4mpegpipe - |
        "$CAMERA_TOOLS/pictures" 60 a.grey b.grey >recorded
    [[ $(uniq recorded | paste -sd ' ') == 'a.grey b.grey' ]]
    stats "$(wc -l <recorded) / 10 > .seconds - 1.5 and .dropped > 0"
}

@test "a corrupt first frame gets no warning, and a control that fails hides no other" {
    plug a -y 5 -x -k
    watch '3 a.luma' "$USB_DEVICE" --control zoom_absolute=7
    sees a.luma
    finish a.luma
    stats '.dropped >= 1'
    run -1 grep damaged app.log
    "$CAMSIEVE" --list-devices --json |
        jq -e '.cameras[1].controls | map([.name, .value]) ==
            [["exposure_time_absolute", 0], ["zoom_absolute", 7]]'
}

has_seen_all() {
    (($(sort -u seen | wc -l) >= $1))
}

@test "MJPEG: a cut or undecodable frame is dropped, and a camera's quirks pass" {
    plug a -y 5
    watch '3 a.luma b.luma c.luma d.luma' "$USB_DEVICE"
    sees a.luma
    says '128x64 MJPG at 10 fps, by mmap$'
    kill -USR2 "$USB_PID"
    says 'sent a damaged frame: Corrupt JPEG data: premature end'
    usb_unplug
    usb_plug -y 5 128 64 10 a.yuyv quirks.mjpeg
    wait_until has_seen_all 4
    sees a.luma

    usb_unplug
    usb_plug -y 5 128 64 10 a.yuyv a.grey
    says 'has sent only damaged frames for . s: Not a JPEG file'
    finish 'a.luma b.luma c.luma d.luma'
    # Those seconds are counted too, although no good frame followed them.
    stats '.dropped >= 6'
}

@test "without a serial number: never the twin that was there, nor another model; any port will do" {
    plug b -p 0
    local twin=$USB_PID
    plug a -p 1
    watch '0 a.grey b.grey c.grey d.grey' /dev/video4
    sees a.grey
    usb_unplug
    says 'was unplugged'
    usb_unplug "$twin" /dev/video2
    plug b -p 0
    plug c -p 1 -m 2
    plug d -p 2
    says 'camera /dev/video6 (.*) is back'
    sees d.grey
    finish 'a.grey d.grey'
}

@test "with a serial number: that camera alone, under any number; also through videoio" {
    # videoio makes colour first, which clips luma a little.
    local name
    for name in a b c; do "$TOOLS/reference" mirror,mirror,grey yuyv422 128 64 <$name.yuyv >$name; done
    plug a -s ONE
    watch '3 a b c' --capture opencv "$USB_DEVICE"
    sees a
    says '128x64 YUYV at 10 fps, by videoio$'
    usb_unplug
    says 'was unplugged'
    plug b -s TWO
    plug c -s ONE -p 1
    says 'camera /dev/video4 (.*) is back'
    sees c
    finish 'a c'
    stats '.capture == "videoio"'
}
