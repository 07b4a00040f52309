# Loaded by every test that runs in camera-vm's guest. The tests of one file share its drivers:
#
#   /dev/video0   vivid, a webcam without MJPEG; /dev/video1 is its metadata node
#   /dev/video10  v4l2loopback
#   /dev/video2   the first camera from usb_plug, on uvcvideo; /dev/video3 is its metadata node

load ../e2e/common

CAMERA_TOOLS=$(dirname "$CAMSIEVE")/tests/camera

# Outside the guest these tests would meddle with the machine's own cameras.
need_guest() {
    [[ ${CAMERA_VM:-} ]] || skip "${CAMERA_VM_PROBLEM:-these tests run through make test-cameras}"
}

guest_setup() {
    need_guest
    common_setup
}

# usb_plug ARGUMENTS...: those of usb-camera.c. Sets USB_PID, and USB_DEVICE to the capture node.
usb_plug() {
    local number free=()
    for ((number = 0; ${#free[@]} < 2; number++)); do
        [[ -e /sys/class/video4linux/video$number ]] || free+=("$number")
    done
    "$CAMERA_TOOLS/usb-camera" "$@" 3>&- &
    USB_PID=$! USB_DEVICE=/dev/video${free[0]}
    wait_until test -e "/dev/video${free[1]}"
}

# usb_unplug [PID DEVICE]: by default the camera that was plugged in last.
usb_unplug() {
    kill "${1:-$USB_PID}"
    wait "${1:-$USB_PID}" || true
    wait_until test ! -e "${2:-$USB_DEVICE}"
}

vivid_unplug() {
    echo vivid.0 >/sys/bus/platform/drivers/vivid/unbind
}

vivid_plug() {
    echo vivid.0 >/sys/bus/platform/drivers/vivid/bind
}

# reload MODULE [OPTION]...: forget whatever earlier tests did to a driver.
reload() {
    [[ ! -d /sys/module/$1 ]] || wait_until rmmod "$1"
    modprobe "$@"
}

# As in common.bash, but a new process is dear in the guest: ask less often, and sleep without one.
# So is the trap that bats runs before every command, which set +T keeps out of the condition.
wait_until() {
    local -
    set +T
    local deadline=$((SECONDS + ${WAIT_LIMIT_S:-60})) silence=$BATS_RUN_TMPDIR/silence
    [[ -p $silence ]] || mkfifo "$silence"
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "still not true: $*" >&2
            return 1
        fi
        read -rt 0.2 <>"$silence" || true
    done
}
