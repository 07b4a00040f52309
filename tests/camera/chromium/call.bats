#!/usr/bin/env bats
# Chromium's getUserMedia against the virtual camera. Run it with `make test-chromium`.

load ../../e2e/common
load ../../e2e/display
load ../virtual

setup() {
    [[ ${CAMERA_VM:-} ]] || skip "${CAMERA_VM_PROBLEM:-this test runs through make test-chromium}"
    need_tools chromium
    common_setup
}

teardown() {
    [[ -z ${OTHER_PID:-} ]] || kill -CONT "$OTHER_PID"
    virtual_teardown
}

start_browser() {
    chromium --headless --no-sandbox --disable-gpu --disable-extensions --no-first-run \
        --in-process-gpu --disable-software-rasterizer --disable-features=OptimizationGuideOnDeviceModel \
        --enable-features=NetworkServiceInProcess2 \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        --ipc-connection-timeout=900 --disable-hang-monitor --use-fake-ui-for-media-stream \
        --enable-logging=stderr "file://$BATS_TEST_DIRNAME/call.html" >"$KEEP/browser.log" 2>&1 3>&- &
    OTHER_PID=$!
}

browser_sees() {
    sleep 2
    sed -n 's/.*"seen 128x64 \([^"]*\)".*/\1/p' "$KEEP/browser.log" | tail -n 1 | base64 -d >seen.bgr
    [[ -s seen.bgr ]] && is_card seen.bgr "$1"
}

@test "Chromium reads the filtered picture, and again after camsieve is restarted" {
    rmmod vivid
    start_feed "$CARD.png" -f mirror -o virtual
    start_browser
    wait_until browser_sees mirror

    # Chromium that looks for cameras while there is none keeps that answer, so it must not look.
    kill -STOP "$OTHER_PID"
    stop_feed
    start_feed "$CARD.png" -f box=31 -o virtual
    kill -CONT "$OTHER_PID"
    wait_until browser_sees box=31
    stop_feed
}
