# The rig itself: if this fails, the other tests here say nothing about camsieve.

load guest

setup() {
    rig_setup
}

@test "the pretend USB camera sends its file through uvcvideo, and can be unplugged" {
    head -c $((128 * 64 * 2)) /dev/urandom >frame.yuyv
    usb_plug -s ABC123 -n 'Desk Camera' 128 64 30 frame.yuyv frame.yuyv
    [[ $(<"/sys/class/video4linux/${USB_DEVICE#/dev/}/device/../serial") == ABC123 ]]
    v4l2-ctl -d "$USB_DEVICE" -v pixelformat=YUYV --stream-mmap --stream-count=1 --stream-to=got
    cmp frame.yuyv got
    usb_unplug
}
