# Cameras and the virtual camera under the keys. These tests share a file, and so a guest, because
# the first window costs many seconds there.
# shellcheck disable=SC2030,SC2031 # each test has processes of its own

load camera
load virtual

setup() {
    camera_setup
    reload v4l2loopback
}

teardown() {
    camera_teardown
}

# The overlay's text is the only white in this picture.
has_caption() {
    has_pixels '' ffffff "$1" 0 0 120 640 80
}

@test "the windows say what is wrong and answer to keys, and n goes from the demo round the cameras" {
    vivid_unplug
    start_display 640x320
    start_app -b cpu -f grey -s 128x64 -r 2 --view single --fullscreen
    says 'so this is the demo'
    xdotool key n
    says 'there is no camera'
    usb_plug 128 64 2 mid.yuyv a.mjpeg
    xdotool key n
    wait_until has_pixels '' 828282 -gt 100000
    xdotool key n
    says 'there is no other camera'

    usb_unplug
    wait_until has_caption -gt
    "$TOOLS/xwindow" bgr24 "$(window '')" >"$KEEP/unplugged.bgr"
    xdotool key m
    says 'chain: mirror,grey'
    usb_plug 128 64 2 mid.yuyv a.mjpeg
    wait_until has_caption -eq

    # An unplug in a pause is seen, and frees the number.
    xdotool key space
    says paused
    usb_unplug
    says 'was unplugged' 2
    usb_plug 128 64 2 mid.yuyv a.mjpeg
    says 'camera /dev/video0 (.*) is back' 2
    xdotool key space

    usb_plug -p 1 -n Second 128 64 2 dark.yuyv a.mjpeg
    xdotool key n
    says 'camera /dev/video2 (Second): 128x64'
    wait_until has_pixels '' 000000 -gt 100000
    xdotool key n
    wait_until has_pixels '' 828282 -gt 100000
    quit_app
}

@test "the virtual camera keeps sending through a pause, a new chain, x and an unplug" {
    plug_card
    start_display 320x240
    start_feed "$USB_DEVICE" -f none --view single -o virtual
    wait_until window '' >/dev/null
    sends_card none
    xdotool key space
    xdotool sleep 1 key m
    wait_until sends_card mirror
    xdotool key x
    wait_until sends_black
    xdotool key x
    wait_until sends_card mirror
    xdotool key space

    usb_unplug
    sends_card mirror
    xdotool key x
    wait_until sends_black
    quit_app
}

# call_holds FRAMES
call_holds() {
    (($(stat -c %s call.raw) >= $1 * 128 * 64 * 2))
}

@test "on demand, the next caller never sees the last one's picture, even if keys filter it again" {
    plug_card
    start_display 320x240
    start_feed "$USB_DEVICE" -f none --view single --on-demand -o virtual
    wait_until window '' >/dev/null
    start_reader
    wait_until reader_sees_card none
    end "$OTHER_PID"
    wait_until camera_is_closed

    # The camera is slow to wake, so any picture in the next call is an old one.
    kill -USR1 "$USB_PID"
    xdotool key m
    wait_until has_said 'chain: mirror'
    start_reader
    wait_until camera_is_open
    xdotool key x x space b space b
    wait_until has_said_about chain 'mirror|mirror,box=3|mirror'
    wait_until call_holds $(($(stat -c %s call.raw) / (128 * 64 * 2) + 10))
    cp call.raw start.raw
    is_black start.raw "$(stat -c %s start.raw)"

    kill -USR1 "$USB_PID"
    wait_until reader_sees_card mirror
    quit_app
    wait_until reader_sees_black
}
