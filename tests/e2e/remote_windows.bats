#!/usr/bin/env bats
# The socket beside the windows. The input is a still, so no frame wakes the loop for either.

load common
load display
load outputs
load remote

setup() {
    remote_setup
    start_display
    make_card 64 36 808080
    start_app card.png -b cpu -f none --view single
    wait_until has_pixels '' 808080 -gt 1000
}

teardown() {
    remote_teardown
    stop_display
}

last_watched() {
    [[ $(tail -n 1 watched | jq -r ".$1") == "$2" ]]
}

@test "a watcher hears of keys, and the window shows what the socket asks for" {
    local key_colour=7ab4ff
    in_background "$CAMSIEVECTL" watch >watched
    wait_until last_watched black off
    xdotool key x
    wait_until last_watched black on
    ctl set black off
    ctl set chain invert
    wait_until has_pixels '' 7f7f7f -gt 1000

    wait_until has_pixels '' $key_colour -eq 0
    ctl set help on
    wait_until has_pixels '' $key_colour -gt 0
    for name in panel fullscreen rates; do
        ctl toggle $name
        wait_until last_watched $name on
    done
    for name in help panel fullscreen; do
        ctl back
        is $name off
    done
    ctl back
    app_exits_with 0
}
