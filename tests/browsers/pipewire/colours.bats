#!/usr/bin/env bats
# Browsers read known colours from -o pipewire, at sizes on both sides of where a player would
# change its guess of the matrix. The bus, the portal, the display and the profiles are the test's.

load ../../e2e/common
load ../../e2e/display
load ../../e2e/pipewire

# Those of quarters.py. The wrong matrix would move them by 15 and more.
COLOURS='[[230, 22, 40], [20, 220, 41], [33, 43, 233], [255, 255, 255]]'
TOLERANCE=3
SIZES=(320x180 1280x720 1920x1080)

# Each in a process group of its own, since browsers start many processes.
start() {
    setsid "$@" >>"${1##*/}.log" 2>&1 3>&- &
    GROUP_IDS+=("$!")
}

bus_has() {
    gdbus call -e -d org.freedesktop.DBus -o / -m org.freedesktop.DBus.NameHasOwner "$1" |
        grep -q true
}

start_bus() {
    export PIPEWIRE_BUS=unix:path=$PIPEWIRE_DIR/bus
    export DBUS_SESSION_BUS_ADDRESS=$PIPEWIRE_BUS DBUS_SYSTEM_BUS_ADDRESS=$PIPEWIRE_BUS.absent
    # With no folder of services it starts nothing, such as the portal that mounts a file system.
    cat >bus.conf <<XML
<busconfig><type>session</type><listen>$PIPEWIRE_BUS</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>
XML
    start dbus-daemon --nofork --config-file=bus.conf
    wait_until bus_has org.freedesktop.DBus
}

# The portal offers cameras only if a back end could ask the user. The answer is stored beforehand,
# for the empty id of programs outside a sandbox.
start_portal() {
    local store=org.freedesktop.impl.portal.PermissionStore
    start /usr/libexec/xdg-permission-store
    wait_until bus_has $store
    start /usr/libexec/xdg-desktop-portal-gtk
    wait_until bus_has org.freedesktop.impl.portal.desktop.gtk
    start /usr/libexec/xdg-desktop-portal
    wait_until bus_has org.freedesktop.portal.Desktop
    gdbus call -e -d $store -o /${store//.//} -m $store.SetPermission devices true camera '' "['yes']"
}

publish_cameras() {
    local size name=camsieve number=1
    for size in "${SIZES[@]}"; do
        "$BATS_TEST_DIRNAME/../../e2e/quarters.py" "$size" "${size%x*}" "${size#*x}"
        start "$CAMSIEVE" -b cpu --no-remote "$size.png" -f none -o pipewire
        wait_until has_node $name
        name=camsieve-$((++number))
    done
}

setup() {
    common_setup
    need_programs dbus-daemon gdbus python3 /usr/libexec/xdg-desktop-portal{,-gtk}
    use_own_home
    prepare_pipewire
    export XDG_RUNTIME_DIR=$PIPEWIRE_DIR XDG_CACHE_HOME=$PWD/cache XDG_CURRENT_DESKTOP=GNOME
    export NO_AT_BRIDGE=1 PULSE_SERVER=unix:$PIPEWIRE_DIR/no-sound
    start_display
    start_bus
    start_pipewire
    start_portal
    publish_cameras
    start "$BATS_TEST_DIRNAME/serve.py"
    wait_until test -s port
    URL=http://127.0.0.1:$(<port)/
    mkdir profile
}

teardown() {
    local id
    [[ ${BATS_TEST_COMPLETED:-} ]] || tail -n 15 ./*.log
    for id in "${GROUP_IDS[@]}"; do
        kill -KILL -- "-$id" 2>/dev/null || true
        wait "$id" 2>/dev/null || true
    done
    stop_display
    end_pipewire
}

browser_is_done() {
    [[ -s seen.json ]] || has_ended "${GROUP_IDS[-1]}"
}

saw_the_colours() {
    wait_until browser_is_done
    echo "# $("$1" --version 2>/dev/null): $(<seen.json)" >&3
    [[ $(jq -r '[to_entries | sort_by(.key)[].value.size] | join(" ")' seen.json) == "${SIZES[*]}" ]]
    jq -e --argjson wanted "$COLOURS" --argjson tolerance $TOLERANCE '
        all(.[]; [.colours, $wanted | flatten] | transpose | all(.[0] - .[1] | fabs <= $tolerance))
    ' seen.json
}

@test "Chromium reads the right colours" {
    need_programs chromium
    local sandbox=()
    ((EUID)) || sandbox=(--no-sandbox) # it does not start as root otherwise
    start chromium --enable-features=WebRtcPipeWireCamera --use-fake-ui-for-media-stream \
        --headless --disable-gpu "${sandbox[@]}" --user-data-dir="$PWD/profile" --no-first-run \
        --password-store=basic --disable-background-networking --disable-component-update \
        --disable-breakpad --no-proxy-server \
        --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "$URL"
    saw_the_colours chromium
}

# On a busy machine Firefox 153 sometimes aborts as it opens a camera, with "RaceDetected" from its
# video_capture_pipewire.cc. Run the test again then.
@test "Firefox reads the right colours" {
    need_programs firefox-esr
    printf 'user_pref("%s", %s);\n' >profile/user.js \
        media.webrtc.camera.allow-pipewire true \
        media.navigator.permission.disabled true \
        network.dns.disabled true \
        network.proxy.type 0 \
        network.captive-portal-service.enabled false \
        network.connectivity-service.enabled false \
        datareporting.policy.dataSubmissionEnabled false
    MOZ_CRASHREPORTER_DISABLE=1 start firefox-esr --headless --no-remote --profile "$PWD/profile" "$URL"
    saw_the_colours firefox-esr
}
