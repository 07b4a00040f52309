#!/usr/bin/env bats
# The mouse on the pictures, and the panel's place in the windows. panel.bats has what is in it.

load common
load display

setup_file() {
    cd "$BATS_FILE_TMPDIR" && make_card 480 270
}

setup() {
    common_setup
    cp "$BATS_FILE_TMPDIR"/card.* .
}

teardown() {
    stop_display
}

# point_at TITLE X Y [XDOTOOL COMMANDS]
point_at() {
    xdotool mousemove --window "$(window "$1")" "${@:2}"
}

last_chain() {
    sed -n 's/^camsieve: chain: //p' app.log | tail -1
}

# has_zoom FACTOR X Y: the last chain has that zoom, give or take a pixel of the window.
has_zoom() {
    last_chain | grep -o 'zoom=[^,]*' | awk -F '[=:]' -v f="$1" -v x="$2" -v y="$3" '
        function near(a, b, by) { return a - b < by && b - a < by }
        { ok = near($2, f, 0.01) && near(NF > 2 ? $3 : 50, x, 0.5) && near(NF > 3 ? $4 : 50, y, 0.5) }
        END { exit !ok }'
}

# has_panel TITLE X HEIGHT: the panel's dark grey lies there, in a strip of 8 pixels.
has_panel() {
    has_pixels "$1" 1a1d22 -gt $(($3 * 6)) "$2" 0 8 "$3"
}

@test "the wheel zooms the real result around the pointer, and a drag pans it" {
    start_display
    start_app card.png -f none --view single -o out.png
    wait_until has_geometry Source '0 0 960 540'
    wait_until has_pixels Source 000000 -lt 20000
    point_at Source 240 135 click --repeat 4 --delay 5 4
    wait_until has_zoom 2 37.5 37.5
    point_at Zoom 480 270 mousedown 1 mousemove 400 250 mousemove 288 162 mouseup 1
    wait_until has_zoom 2 47.5 47.5
    quit_app
    "$CAMSIEVE" card.png -f "$(last_chain)" -o expected.png
    cmp expected.png out.png
}

# The toolkit sets the user's locale.
@test "the wheel works where decimals have a comma" {
    localedef -i de_DE -f ISO-8859-1 "$PWD/comma" || skip 'the sources of the locales are missing'
    start_display
    LOCPATH=$PWD LC_ALL=comma start_app card.png -f none --view single
    wait_until has_geometry Source '0 0 960 540'
    wait_until has_pixels Source 000000 -lt 20000
    point_at Source 480 270 click --repeat 2 --delay 5 4
    wait_until has_zoom 1.414 50 50
    quit_app
}

@test "only the result takes the wheel, and a drag stays with where it began" {
    start_display
    start_app card.png -f zoom=2,grey,sobel
    wait_until has_pixels Source 000000 -lt 20000
    wait_until has_pixels Sobel 000000 -lt 100000
    point_at Source 240 135 click 4 mousedown 1 mousemove 700 400 mousemove 720 420 mouseup 1
    point_at Sobel 96 135 mousedown 1 mousemove 384 405 mouseup 1
    wait_until has_zoom 2 70 50
    quit_app
    (($(grep -c 'chain: ' app.log) == 1))
}

@test "notches and moves that wait are added up, and still come before a later key" {
    start_display
    start_app card.png -f none --view single
    wait_until has_geometry Source '0 0 960 540'
    wait_until has_pixels Source 000000 -lt 20000
    kill -STOP "$APP_PID"
    xdotool mousemove 480 270 click --repeat 6 --delay 1 4 click --repeat 2 --delay 1 5 \
        mousedown 1 mousemove 500 270 mousemove 550 270 mousemove 576 270 mouseup 1 key g
    kill -CONT "$APP_PID"
    wait_until grep -q 'chain: .*grey' app.log
    quit_app
    has_zoom 2 45 50
    (($(grep -c 'chain: ' app.log) == 3))
}

@test "moving the pointer shows a button that fades again, and opens the panel" {
    start_display 1366x768
    make_card 320 180 c00000
    start_app card.png -f none --view single
    if has_said 'no font'; then skip 'no font is installed'; fi
    button=(840 250 110 40)
    wait_until has_pixels Source c00000 -eq 4400 "${button[@]}"
    shows_button() {
        point_at Source $((100 + RANDOM % 100)) 100 && has_pixels Source c00000 -lt 400 "${button[@]}"
    }
    wait_until shows_button
    wait_until has_pixels Source c00000 -eq 4400 "${button[@]}"
    point_at Source 900 270 click 1
    wait_until has_geometry Source '70 74 1296 620'
    wait_until has_panel Source 962 620
    wait_until has_pixels Source c00000 -eq $((960 * 540)) 0 0 960 620
    xdotool key Escape
    wait_until has_geometry Source '203 114 960 540'
    quit_app
}

@test "the result shrinks beside the panel, and all of it stays on view" {
    need_tools ffmpeg
    start_display 976x540
    start_app card.png -f grey --view single --panel --fullscreen
    wait_until has_geometry Greyscale '0 0 976 540'
    "$CAMSIEVE" card.png -f grey,scale=640:360 -o small.png
    ffmpeg -v error -i small.png -f rawvideo -pix_fmt gray expected.raw
    is_whole() {
        "$TOOLS/xwindow" gray "$(window Greyscale)" 0 0 90 640 360 | cmp -s - expected.raw
    }
    wait_until is_whole
    has_panel Greyscale 642 540
    quit_app
}

@test "the shutter's timer counts down over the picture, and closing the panel ends it" {
    start_display 976x540
    make_card 320 180 c00000
    start_app card.png -f none --view single --panel --fullscreen
    if has_said 'no font'; then skip 'no font is installed'; fi
    wait_until has_pixels Source c00000 -eq $((640 * 360)) 0 0 640 540
    point_at Source 872 488 click --repeat 2 --delay 50 1 mousemove 808 488 click 1
    wait_until has_pixels Source ffffff -gt 500 220 200 200 140
    xdotool key e
    wait_until has_pixels Source c00000 -eq $((800 * 400)) 20 20 800 400
    quit_app
    run ! compgen -G 'camsieve-*.png'
}

@test "beside four windows the panel has its own, and closing that closes only the panel" {
    need_tools wmctrl
    start_display 1366x768
    start_window_manager
    start_app card.png
    wait_until has_pixels Source 000000 -lt 20000
    before=$(geometry Sobel)
    xdotool key e
    is_beside_the_result() {
        local x width panel_x
        read -r x _ width _ < <(geometry Sobel) && read -r panel_x _ < <(geometry Controls) &&
            ((x + width <= panel_x && panel_x < x + width + 8)) && has_panel Controls 2 600
    }
    wait_until window Controls
    wait_until is_beside_the_result
    wmctrl -i -c "$(window Controls)"
    wait_until has_geometry Sobel "$before"
    has_windows 4
    xdotool key e
    wait_until window Controls
    wait_until is_beside_the_result
    quit_app
}

@test "windows and panel follow Xft.dpi, and without it the size of a 4K monitor" {
    need_tools xrdb
    start_display 3840x2160
    start_app card.png -f none --view single --panel
    wait_until has_geometry Source '624 460 2592 1240'
    quit_app
    xrdb -nocpp <<<'Xft.dpi: 144'
    start_app card.png -f none --view single --panel
    wait_until has_geometry Source '948 615 1944 930'
    quit_app
}
