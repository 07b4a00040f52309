# For tests with PipeWire: a real server and a real WirePlumber, both private to the test.
# Load it after common, call start_pipewire in the test or its setup, and end_pipewire in teardown.
#
# They have none of the plugins that reach cameras or sound cards, no D-Bus, and a home of their
# own. Programs find them by PIPEWIRE_REMOTE, a whole path, so that none falls back on another.

# Skips the test without these programs. In CI that is a failure.
need_programs() {
    local program
    for program; do
        command -v "$program" >/dev/null && continue
        [[ ${CI:-} ]] || skip "$program is not installed"
        echo "CI needs $program" >&2
        return 1
    done
}

link_harmless_plugins() {
    local plugins name
    plugins=$(pkg-config --variable=libdir libpipewire-0.3)/spa-0.2
    mkdir "$PIPEWIRE_DIR/plugins"
    for name in support audioconvert audiomixer control videoconvert videotestsrc audiotestsrc; do
        ln -s "$plugins/$name" "$PIPEWIRE_DIR/plugins/$name"
    done
}

# WirePlumber 0.4 reads the Lua, and ends if it misses a bus that it was told to use. Later
# versions do without.
configure_wireplumber() {
    local folder=$PIPEWIRE_DIR/.config/wireplumber
    mkdir -p "$folder"/{main,bluetooth}.lua.d
    cat >"$folder/main.lua.d/89-test.lua" <<LUA
alsa_monitor.enable = function() end
v4l2_monitor.enable = function() end
libcamera_monitor.enable = function() end
default_access.properties["enable-flatpak-portal"] = $([[ ${PIPEWIRE_BUS:-} ]] && echo true || echo false)
LUA
    : >"$folder/bluetooth.lua.d/90-enable-all.lua"
}

# Point programs at a server that does not run yet. The folder is not the test's own, whose name may
# be too long for a socket.
prepare_pipewire() {
    [[ -z ${PIPEWIRE_DIR:-} ]] || return 0
    need_programs pipewire wireplumber pw-dump pw-cli pkg-config jq
    PIPEWIRE_DIR=$(mktemp -d /tmp/camsieve-pw.XXXXXX)
    export PIPEWIRE_REMOTE=$PIPEWIRE_DIR/pipewire-0
    link_harmless_plugins
}

# Only a test of the camera portal sets PIPEWIRE_BUS, to the address of a bus that it has started.
exec_privately() {
    exec env -i PATH="$PATH" HOME="$PIPEWIRE_DIR" XDG_RUNTIME_DIR="$PIPEWIRE_DIR" \
        SPA_PLUGIN_DIR="$PIPEWIRE_DIR/plugins" GIO_USE_VFS=local \
        DBUS_SESSION_BUS_ADDRESS="${PIPEWIRE_BUS:-unix:path=$PIPEWIRE_DIR/no-bus}" \
        DBUS_SYSTEM_BUS_ADDRESS="unix:path=$PIPEWIRE_DIR/no-bus" \
        "$@" >>"$PIPEWIRE_DIR/$1.log" 2>&1 3>&-
}

# pipewire_has FILTER: whether jq's filter is true of any of the server's objects.
pipewire_has() {
    timeout 10 pw-dump --no-colors 2>/dev/null | jq -se "any(.[][]; $1)" >/dev/null
}

# has_node NAME [STATE], where the state is running, idle or suspended.
has_node() {
    pipewire_has "(.type | endswith(\":Node\")) and .info.props[\"node.name\"] == \"$1\" and
        (.info.state | test(\"${2:-}\"))"
}

server_answers() {
    timeout 10 pw-cli info 0 &>/dev/null
}

wireplumber_is_up() {
    [[ $(timeout 10 pw-cli ls Metadata 2>/dev/null) == *'metadata.name = "default"'* ]]
}

# Without it nothing is ever linked.
start_wireplumber() {
    configure_wireplumber
    exec_privately wireplumber &
    WIREPLUMBER_PID=$!
    wait_until wireplumber_is_up
}

# The server alone. PIPEWIRE_PID is there for kill -STOP.
start_pipewire_server() {
    prepare_pipewire
    exec_privately pipewire &
    PIPEWIRE_PID=$!
    wait_until server_answers
}

start_pipewire() {
    start_pipewire_server
    start_wireplumber
}

kill_and_reap() {
    local pid
    for pid; do
        kill -KILL "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
}

stop_wireplumber() {
    kill_and_reap ${WIREPLUMBER_PID:+"$WIREPLUMBER_PID"}
    WIREPLUMBER_PID=
}

# As in a crash. start_pipewire brings both back, at the same address.
stop_pipewire() {
    kill_and_reap ${PIPEWIRE_PID:+"$PIPEWIRE_PID"}
    PIPEWIRE_PID=
    stop_wireplumber
}

restart_pipewire() {
    stop_pipewire
    start_pipewire
}

end_pipewire() {
    [[ ${PIPEWIRE_DIR:-} ]] || return 0
    stop_pipewire
    [[ ${BATS_TEST_COMPLETED:-} ]] || tail -n 20 "$PIPEWIRE_DIR"/*.log 2>/dev/null || true
    rm -rf "$PIPEWIRE_DIR"
    PIPEWIRE_DIR=
}

# ---- Reading a camera, with GStreamer. Call stop_readers in teardown. ----

# start_reader FILE FORMAT [NODE]: each frame is added to FILE. The format is YUY2, NV12 or I420.
start_reader() {
    need_programs gst-launch-1.0
    GST_REGISTRY=$BATS_FILE_TMPDIR/gstreamer.bin gst-launch-1.0 -q \
        pipewiresrc target-object="${3:-camsieve}" ! "video/x-raw,format=$2" ! \
        filesink location="$1" buffer-mode=unbuffered sync=false >>readers.log 2>&1 3>&- &
    READER_PID=$!
    READER_PIDS+=("$READER_PID")
}

stop_readers() {
    kill_and_reap "${READER_PIDS[@]}"
    READER_PIDS=()
}

size_of() {
    stat -c %s "$1" 2>/dev/null || echo 0
}

# ends_with FILE FRAME_FILE: the last whole frame that was read has exactly these bytes.
ends_with() {
    local size count
    size=$(size_of "$2")
    count=$(($(size_of "$1") / size))
    ((count > 0)) && cmp -s -n "$size" -i $(((count - 1) * size)):0 "$1" "$2"
}

# has_frames FILE FRAME_FILE COUNT: at least that many frames of this one's size were read.
has_frames() {
    (($(size_of "$1") >= $3 * $(size_of "$2")))
}
