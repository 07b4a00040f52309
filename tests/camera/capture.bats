# Cameras that behave: finding them, their modes, formats and controls, and fresh frames.

load camera
load ../compat/compat

setup() {
    camera_setup
}

teardown() {
    camera_teardown
}

# If this fails, the other tests of USB cameras say nothing about camsieve.
@test "the pretend USB camera sends its file through uvcvideo, and can be unplugged" {
    head -c $((128 * 64 * 2)) /dev/urandom >frame.yuyv
    usb_plug -s ABC123 -n 'Desk Camera' 128 64 30 frame.yuyv frame.yuyv
    [[ $(<"/sys/class/video4linux/${USB_DEVICE#/dev/}/device/../serial") == ABC123 ]]
    v4l2-ctl -d "$USB_DEVICE" -v pixelformat=YUYV --stream-mmap --stream-count=1 --stream-to=got
    cmp frame.yuyv got
    usb_unplug
}

# reads_right FOURCC FORMAT MATRIX RANGE [VIVID_CONTROLS]: with padded lines, both ways.
reads_right() {
    local size=width=320,height=180,pixelformat=$1
    vivid -c "osd_text_mode=2${5:+,$5}" -v "$size,bytesperline=0" -p 60 --stream-mmap \
        --stream-count=1 --stream-to=raw &>/dev/null
    "$TOOLS/reference" none "$2" 320 180 "$3" "$4" <raw >expected
    vivid -v "$size,bytesperline=1024"
    "$CAMERA_TOOLS/grab" /dev/video0 userptr >lent 2>said
    "$CAMERA_TOOLS/grab" /dev/video0 mmap >copied 2>>said
    "$TOOLS/compare" expected lent 1
    cmp lent copied
    [[ $(paste -sd , said) == '5 in place,0 in place' ]]
}

@test "every raw format, matrix and range is read right, in place and by a copy" {
    reads_right YUYV yuyv422 bt601 limited
    reads_right BGR3 bgr24 bt601 full
    reads_right RGB3 rgb24 bt601 full
    reads_right 422P yuv422p bt709 limited colorspace=1
    reads_right UYVY uyvy422 bt709 full quantization=1
    reads_right NV12 nv12 bt2020 limited colorspace=4,quantization=2
    reads_right YU12 yuv420p bt601 full y_cbcr_encoding=1,quantization=1
    reads_right GREY gray bt601 limited quantization=2
}

@test "a camera that offers only grey is passed over for a colour one, and used if it is alone" {
    vivid_unplug
    usb_plug -g 128 64 10 b.grey b.mjpeg
    plug a -p 1
    "$CAMSIEVE" --list-devices --json >stats.json
    stats '[.cameras[] | [.infrared, .modes[].format]] == [[true, "GREY"], [false, "YUYV", "MJPG"]]'
    rm stats.json
    watch '0 a.grey b.grey'
    says 'camera /dev/video2 (Pretend Camera): 128x64 YUYV'
    sees a.grey
    finish a.grey

    usb_unplug
    rm frames stats.json
    watch '0 a.grey b.grey'
    says 'camera /dev/video0 (Pretend Camera): 128x64 GREY'
    sees b.grey
    finish b.grey
}

@test "--list-devices gives cameras, modes, controls and virtual cameras, in the released fields" {
    plug a -s 'S 1' -n 'Desk "%s" cam' -y 5
    "$CAMSIEVE" --list-devices --json >stats.json
    stats '[.cameras[].path] == ["/dev/video0", "/dev/video2"]'
    stats '.virtual_cameras[0].path == "/dev/video10"'
    stats '.cameras[0].modes[] | select(.default) | [.format, .width, .fps] == ["YUYV", 640, 30]'
    stats '.cameras[1] | .name == "Desk \"%s\" cam" and .serial == "S 1" and .controls == [] and
        [.modes[] | [.format, .fps]] == [["YUYV", 5], ["MJPG", 10]]'
    keeps_fields cameras stats.json
    jq '[.cameras[].controls[].menu | arrays[]]' stats.json >menus.json
    keeps_fields menu menus.json
    jq -r '.cameras[0].controls[].name' stats.json >names
    vivid -l | awk '$3 ~ /^\((int|int64|bool|menu|intmenu|bitmask|button)\)/ && !/dims=/ { print $1 }' |
        diff - names

    "$CAMSIEVE" --list-devices >list
    grep -q '^ *MJPG *128x64 *10\* fps$' list
    grep -q '^ *brightness *128 of 0 to 255$' list
    grep -q '^  /dev/video10: .*; free$' list
}

@test "a wrong control's name lists the right ones, and nothing is set" {
    refuses 2 "camera /dev/video0 has no control 'britness' .* 'brightness'? It has: .*contrast" \
        "$CAMSIEVE" 0 --control contrast=3 --control britness=5
    [[ $(vivid -C contrast) == 'contrast: 128' ]]
}

@test "a wrong control's value lists the right ones" {
    run -2 "$CAMSIEVE" 0 --headless --control osd_text_mode=some --control brightness=256
    [[ ${lines[0]} == *"be 'some'; it takes 0 (all), 1 (counters_only), 2 (none)" ]]
    [[ ${lines[1]} == *"brightness of camera /dev/video0 cannot be '256'; it takes 0 to 255" ]]
}

@test "a manual value under an automatic mode is reported, and the mode left alone" {
    run -0 "$CAMSIEVE" 0 --headless -n 1 --control gain=9
    [[ $output == *'control gain of camera /dev/video0 has no effect'*gain_automatic* ]]
    [[ $output == *'640x360 YUYV at 30 fps'* ]]
    [[ $(vivid -C gain_automatic) == 'gain_automatic: 1' ]]
}

vivid_has() {
    local now
    now=$(vivid -C brightness,contrast,saturation,hue | xargs)
    [[ $now == "$1" ]] || { echo "$now" && false; }
}

save_settings() {
    mkdir -p "$XDG_CONFIG_HOME/camsieve"
    printf '%s\n' "$@" >"$XDG_CONFIG_HOME/camsieve/config.ini"
}

@test "config.ini gives a camera its own controls, by path before name, and --control before both" {
    ln -s /dev/video0 desk
    save_settings 'control = hue=5' 'control = saturation=6' \
        "[camera $PWD/desk]" 'brightness = 11' 'contrast = 12' \
        '[camera VIVID]' 'contrast = 22' 'saturation = 23' 'retired = 1' \
        '[camera Another]' 'hue = 34' '[camera s 1]' 'by_serial = 1'
    run -0 "$CAMSIEVE" 0 -b cpu --headless -n 1
    [[ $output == *"has no control 'retired'"* && $output != *by_serial* ]]
    vivid_has 'brightness: 11 contrast: 12 saturation: 23 hue: 5'

    reload vivid
    run -0 "$CAMSIEVE" 0 -b cpu --headless -n 1 --control brightness=41
    vivid_has 'brightness: 41 contrast: 12 saturation: 23 hue: 0'

    plug a -s 'S 1'
    run -0 "$CAMSIEVE" "$USB_DEVICE" -b cpu --headless -n 1
    [[ $output == *"camera $USB_DEVICE has no control 'by_serial' to set"* ]]
}

# stays_fresh FOURCC [OPTION]...
stays_fresh() {
    usb_plug -c count "${@:2}" 128 64 5 count.yuyv count.mjpeg
    "$CAMERA_TOOLS/slow-consumer" "$USB_DEVICE" count 5 >ages 2>app.log
    cat ages
    grep -q "$1 at 5 fps" app.log
    grep -qx 'rates apart' ages
    [[ $(grep -c '^[012]$' ages) == 5 ]]
    (($(sed -n 's/^dropped //p' ages) >= 4 * 8))
}

@test "a consumer ten times slower than the camera gets frames at most two periods old" {
    stays_fresh YUYV
}

@test "and so it does from MJPEG" {
    stays_fresh MJPG -y 1
}

is_capturing() {
    v4l2-ctl -d /dev/video10 -V &>/dev/null
}

@test "another program's virtual camera is read by MMAP, or by videoio if its format is exotic" {
    local format file
    for format in 'YUYV a.yuyv mmap' 'Y16 a.y16 videoio'; do
        read -r format file method <<<"$format"
        reload v4l2loopback
        "$CAMERA_TOOLS/feed" /dev/video10 "$format" 128 64 "$file" 3>&- &
        local feeder=$!
        wait_until is_capturing
        rm -f frames stats.json
        watch '0 a.grey' /dev/video10
        sees a.grey
        finish a.grey
        stats ".capture == \"$method\""
        kill "$feeder"
    done
}

holds_camera() {
    [[ $(readlink "/proc/$APP_PID/fd"/*) == *"$USB_DEVICE"* ]]
}

@test "on demand the camera streams only while a program reads, even if it was replugged meanwhile" {
    reload v4l2loopback
    plug a -c count
    "$CAMSIEVE" -b cpu -f grey "$USB_DEVICE" -o virtual --on-demand 2>app.log 3>&- &
    APP_PID=$!
    says 'is off until a program reads'
    wait_until is_capturing
    [[ ! -s count ]]
    local round
    for round in 1 2; do
        run ! holds_camera
        v4l2-ctl -d /dev/video10 --stream-mmap &>/dev/null 3>&- &
        says 'is on: 128x64 YUYV' "$round"
        holds_camera
        kill $!
        says 'is off until' $((round + 1))
        usb_unplug
        plug a -p "$round"
    done
    kill "$APP_PID"
    app_exits_with 0
}
