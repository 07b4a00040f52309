# Changing real cameras through camsievectl, by V4L2 and by PipeWire's own V4L2 plugin.

load ../e2e/pipewire
load camera
load virtual # last, for its start_reader

setup() {
    camera_setup
    reload v4l2loopback card_label=Calls
    export XDG_RUNTIME_DIR=$PWD/run
    mkdir -m 700 run
}

teardown() {
    end_pipewire
    camera_teardown
}

ctl() {
    "$(dirname "$CAMSIEVE")/camsievectl" --timeout 120 --wait "$@"
}

is() {
    [[ $(ctl get "$1") == "$2" ]]
}

start_run() {
    "$CAMSIEVE" -b cpu --headless -f none --save-dir . "$@" 2>>app.log 3>&- &
    # shellcheck disable=SC2034 # for app_exits_with
    APP_PID=$!
}

quit() {
    ctl quit
    app_exits_with 0
}

# The width in a PNG's header.
snapshot_is_wide() {
    local file
    file=$(ctl snapshot) && (($(od -An -tu4 --endian=big -j16 -N4 "$file") == $1))
}

vivid_has() {
    local state
    state=$(vivid -V -C brightness) && echo "$state"
    [[ $state == *": $1"$'\n'* && $state$'\n' == *"brightness: $2"$'\n'* ]]
}

@test "the camera, its mode and a control change in mid-run, reach a call, and are resumed" {
    plug_card
    start_run --resume -s 320x180 -r 10
    ctl set control brightness=200
    ctl set mode 640x360@5
    vivid_has 640/360 200
    wait_until snapshot_is_wide 640
    run -1 ctl set mode 641x360
    run -1 ctl set control gain=9
    [[ $output == *gain_automatic* ]]
    ctl cameras >stats.json
    grep -q "$USB_DEVICE" stats.json
    grep -q osd_text_mode stats.json

    ctl set camera "$USB_DEVICE"
    wait_until snapshot_is_wide 128
    ctl set virtual on
    says "virtual camera: $DEVICE" # a reader is turned away until the first frame
    is readers off
    start_reader
    wait_until reader_sees_card none
    wait_until is readers on
    run -1 ctl set camera "$DEVICE"
    end "$OTHER_PID"
    wait_until is readers off

    vivid -c brightness=1 -v width=320,height=180
    ctl set camera vivid
    vivid_has 640/360 200
    quit

    # The USB camera is the first now, and vivid has forgotten everything.
    usb_unplug
    wait_until rmmod vivid
    plug_card
    modprobe vivid
    start_run --resume
    is mode 640x360@5
    [[ $(ctl get camera) != "$USB_DEVICE" ]]
    [[ $(v4l2-ctl -d "$(ctl get camera)" -C brightness) == 'brightness: 200' ]]
    quit
    usb_unplug
}

# offer_in_pipewire NAME DEVICE: as WirePlumber does.
offer_in_pipewire() {
    pw-cli create-node spa-node-factory "{ factory.name=api.v4l2.source object.linger=true
        library.name=v4l2/libspa-v4l2 node.pause-on-idle=false node.name=$1 api.v4l2.path=$2 }"
}

@test "PipeWire's copy of a device is read, and is no second camera beside the device" {
    prepare_pipewire
    ln -s "$(dirname "$(readlink "$PIPEWIRE_DIR/plugins/support")")/v4l2" "$PIPEWIRE_DIR/plugins"
    start_pipewire_server
    plug_card
    offer_in_pipewire vivid /dev/video0
    offer_in_pipewire usb "$USB_DEVICE"
    "$CAMSIEVE" --list-devices --json >stats.json
    stats "[.pipewire_cameras[].bus] == [\"/dev/video0\", \"$USB_DEVICE\"]"

    run -0 timeout 100 "$CAMSIEVE" -b cpu --headless --capture pipewire "$USB_DEVICE" -f none -n 2 \
        -o read.png
    ffmpeg -v error -i read.png -f rawvideo -pix_fmt bgr24 read.bgr
    is_card read.bgr none

    start_run --capture pipewire vivid -s 320x180 -r 10 --control brightness=200
    wait_until snapshot_is_wide 320
    ctl set mode 640x360@5
    wait_until snapshot_is_wide 640
    ctl set control brightness=77
    wait_until vivid_has 640/360 77
    quit

    # With no session manager to suspend them, the nodes hold on to their devices.
    pw-cli destroy vivid
    start_run -s 320x180 -r 10
    ctl cameras >stats.json
    grep -q "$USB_DEVICE" stats.json
    run ! grep pipewire: stats.json
    quit
}
