# Cameras in the test's PipeWire. Load it after pipewire, and call stop_cameras in teardown.

# plug_camera [OPTION]... NAME MODE..., as pipewire-camera.c takes them. What it prints is added to
# NAME.log. Sets CAMERA_PID.
plug_camera() {
    local argument name
    for argument; do [[ $argument == *:*@* ]] || name=$argument; done
    "$(dirname "$CAMSIEVE")/tests/e2e/pipewire-camera" "$@" >>"$name.log" 3>&- &
    CAMERA_PID=$!
    CAMERA_PIDS+=("$CAMERA_PID")
    wait_until pipewire_has ".info.props[\"test.pid\"] == $CAMERA_PID"
}

# start_camera NAME LEVEL [MODE]...: a camera of one grey level, with controls. By default it sends
# 32x18 at 30 fps.
start_camera() {
    local modes=("${@:3}")
    plug_camera -c -l "$2" -P "node.description=\"Camera of $1\"" "$1" "${modes[@]:-RGB:32x18@30}"
}

# plug_gstreamer_bar FORMAT: GStreamer's camera of that name, 34x19, which shows an upright bar.
plug_gstreamer_bar() {
    need_programs gst-launch-1.0
    GST_REGISTRY=$BATS_FILE_TMPDIR/gstreamer.bin gst-launch-1.0 -q \
        videotestsrc is-live=true pattern=bar ! \
        "video/x-raw,format=$1,width=34,height=19,framerate=30/1" ! pipewiresink mode=provide \
        "stream-properties=p,media.class=Video/Source,media.role=Camera,node.name=$1" \
        >>gstreamer.log 2>&1 3>&- &
    CAMERA_PIDS+=("$!")
    wait_until has_node "$1"
}

stop_cameras() {
    kill_and_reap "${CAMERA_PIDS[@]}"
    CAMERA_PIDS=()
}

# lamp_is NAME on|off
lamp_is() {
    [[ $( (echo off && grep -x 'on\|off' "$1.log") | tail -n 1) == "$2" ]]
}

was_never_on() {
    [[ -e $1.log ]] && ! grep -qx on "$1.log"
}

# was_set NAME CONTROL=VALUE [TIMES]
was_set() {
    (($(grep -cx -- "$2" "$1.log") >= ${3:-1}))
}
