#!/usr/bin/env bats
# A virtual camera that lacks something at the start: the real camera, a permission or the module.
# shellcheck disable=SC2030,SC2031 # each test has processes of its own

load guest
load ../e2e/display
load virtual

setup() {
    guest_setup
    reload vivid
    reload v4l2loopback
}

teardown() {
    virtual_teardown
}

@test "a real camera, no permission and no module each get their cure" {
    is_refused "/dev/video0: this is not a virtual camera; there is one at $DEVICE" \
        "$CAMSIEVE" "$CARD.png" -o /dev/video0
    is_refused "$DEVICE: cannot open the virtual camera: Permission denied; run \`sudo usermod" \
        setpriv --reuid=65534 "$CAMSIEVE" --no-config --demo -s 128x64 --headless -o virtual
    rmmod v4l2loopback
    is_refused "virtual: a virtual camera needs the v4l2loopback module" \
        "$CAMSIEVE" "$CARD.png" -o virtual
    [[ $output == *"apt install v4l2loopback-dkms"*"modprobe v4l2loopback exclusive_caps=1"*"-o pipewire"* ]]
}

@test "without an input, a virtual camera that is running is never the source, nor one that is forbidden" {
    start_feed "$CARD.y4m" --loop -f none -o virtual
    vivid_unplug
    run -0 "$CAMSIEVE" -s 128x64 --headless -n 1
    [[ $output == *"demo: 128x64"* ]]
    run -0 setpriv --reuid=65534 "$CAMSIEVE" --no-config -s 128x64 --headless -n 1
    [[ $output == *"demo: 128x64"* ]]
    run -0 setpriv --reuid=65534 "$CAMSIEVE" --no-config --list-devices
    [[ $output == $'Cameras:\n  none\n'* ]]
}

@test "on demand with no camera, it sends black, and takes the one that comes with its lamp off" {
    vivid_unplug
    start_feed -s 128x64 -f mirror --on-demand --headless -o virtual
    has_said 'no camera found; waiting'
    sends_black
    sleep 4 # until that reader's grace is over

    usb_plug -c count 128 64 10 "$CARD.yuyv" "$CARD.mjpeg"
    wait_until has_said "camera $USB_DEVICE (Pretend Camera) will be used"
    camera_is_closed
    [[ ! -s count ]]
    start_reader
    wait_until reader_sees_card mirror
    stop_feed
    run ! has_said demo
}

@test "a link that leads nowhere yet is waited for, through udev's permissions, and gets its controls" {
    vivid_unplug
    chmod 666 "$DEVICE"
    rm -rf /dev/v4l
    CAMSIEVE=$(as_nobody) start_feed /dev/v4l/by-id/cam -s 320x180 --control brightness=7 -o virtual
    has_said 'camera /dev/v4l/by-id/cam is not there; waiting'
    grab
    is_black frame.raw $((320 * 180 * 2))

    vivid_plug
    mkdir -p /dev/v4l/by-id
    ln -s ../../video0 /dev/v4l/by-id/cam
    wait_until has_said 'still waiting for camera /dev/v4l/by-id/cam: Permission denied'
    chmod 666 /dev/video0
    wait_until has_said 'camera /dev/v4l/by-id/cam (vivid): 320x180'
    [[ $(v4l2-ctl -d /dev/video0 -C brightness) == 'brightness: 7' ]]
    grab
    run ! is_black frame.raw $((320 * 180 * 2))
    stop_feed
}
