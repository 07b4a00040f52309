#!/usr/bin/env bats
# The views, tiling, full screen and closing, with and without a window manager; bad displays.

load common
load display

setup() {
    common_setup
}

teardown() {
    stop_display
}

# are_tiled WIDTH HEIGHT BAR: the four windows, with title bars that high, lie in reading order on
# such a screen, do not overlap, and are not small.
are_tiled() {
    local title x y w h left=() top=() right=() bottom=()
    for title in Source Greyscale Blurred Sobel; do
        read -r x y w h < <(geometry $title 2>/dev/null) || return
        ((x >= 0 && y - $3 >= 0 && x + w <= $1 && y + h <= $2)) || return
        ((w * 5 >= $1 * 2 || h * 5 >= $2 * 2)) || return
        left+=("$x") top+=($((y - $3))) right+=($((x + w))) bottom+=($((y + h)))
    done
    ((right[0] <= left[1] && right[2] <= left[3] && bottom[0] <= top[2] && bottom[1] <= top[3]))
}

# A 4:3 card on a 16:9 screen: all four stages, with a black bar on either side. One of these alone
# can hold too early, since the toolkit stretches the old picture until the next is painted.
has_card_between_bars() {
    has_pixels Source 000000 -eq $((120 * 440)) 0 0 120 440 &&
        has_pixels Source 000000 -eq $((120 * 400)) 840 40 120 400 &&
        has_pixels Source 0000ff -eq $((360 * 200)) 120 0 360 200
}

check_full_screen() {
    make_card 320 240 0000ff
    start_app card.png
    wait_until has_pixels Source 0000ff -gt 50000
    wait_until are_tiled 960 540 "$1"
    before=$(geometry Source)
    xdotool key f
    wait_until has_windows 1
    wait_until has_geometry 'Source . Greyscale . Blurred . Sobel' '0 0 960 540'
    wait_until has_card_between_bars
    xdotool key f
    wait_until are_tiled 960 540 "$1"
    wait_until has_geometry Source "$before"
    quit_app
}

@test "four windows tile the screen, and show each stage exactly" {
    start_display
    make_card 480 270
    start_app card.png
    shows_card Greyscale gray grey
    shows_card Blurred gray grey,box=3
    shows_card Sobel gray grey,box=3,sobel
    are_tiled 960 540 0
    quit_app
    run ! grep -v '^camsieve: ' app.log
}

@test "a longer chain shows the source and its last three stages" {
    start_display
    make_card 480 270
    start_app card.png -f grey,mirror,box=5,sobel
    shows_card Mirrored gray grey,mirror
    shows_card Sobel gray grey,mirror,box=5,sobel
    run ! window Greyscale
    quit_app
}

@test "under a window manager the windows tile with their title bars, and keys arrive" {
    start_display 1280x720
    start_window_manager
    start_app --demo -s 320x180
    wait_until has_pixels Source 00ff00 -gt 500
    wait_until are_tiled 1280 720 18
    xdotool key --delay 60 v Up v Up v Up v Up Up Up
    wait_until has_said 'chain: grey,box=15,sobel'
    wait_until are_tiled 1280 720 18
    quit_app
}

@test "the windows keep to one monitor of two, and follow the first window to the other" {
    need_tools xrandr
    start_display 1760x540
    xrandr --setmonitor left 960/250x540/140+0+0 screen
    xrandr --setmonitor right 800/200x450/110+960+0 none
    start_app --demo -s 160x90 --view grid
    wait_until has_geometry Source '0 0 960 540'
    xdotool windowmove "$(window Source)" 800 0 key v
    wait_until has_geometry Sobel '1360 225 400 225'
    quit_app
}

@test "tall, wide and tiny pictures tile too" {
    start_display
    for size in 90x160 2000x2 1x1; do
        start_app --demo -s $size
        wait_until are_tiled 960 540 0
        quit_app
    done
}

@test "v steps through single, split and grid, whose panes are labelled" {
    start_display
    make_card 480 270 c08000
    start_app card.png -f grey
    wait_until has_windows 4
    xdotool key v
    wait_until has_windows 1
    wait_until has_pixels Greyscale 858585 -eq $((960 * 400)) 0 60 960 400
    xdotool key v
    wait_until has_geometry 'Source . Greyscale -*' '0 135 960 270'
    wait_until has_pixels Source c08000 -eq $((480 * 150)) 0 50 480 150
    wait_until has_pixels Source 858585 -eq $((480 * 150)) 480 50 480 150
    xdotool key v
    wait_until has_geometry 'Source . Greyscale . Result . Result' '0 0 960 540'
    wait_until has_pixels Source 858585 -eq $((960 * 200)) 0 270 960 200
    wait_until has_pixels Source c08000 -eq $((480 * 200)) 0 0 480 200
    has_said 'no font' || has_pixels Source ffffff -gt 50 480 220 150 50
    xdotool key v
    wait_until has_windows 4
    quit_app
}

@test "f shows the whole view on the whole screen, with black bars, and returns" {
    start_display
    check_full_screen 0
}

@test "full screen works under a window manager" {
    start_display
    start_window_manager
    check_full_screen 18
}

places() {
    local title
    for title; do geometry "$title" || return; done 2>/dev/null
}

has_places() {
    [[ $(places "${@:2}") == "$1" ]]
}

# keeps_what_the_user_made MOVED OTHER...: the titles of the windows.
keeps_what_the_user_made() {
    local chosen
    wait_until has_pixels "$1" 0000ff -gt 30000
    xdotool windowsize "$(window "$1")" 420 280 windowmove "$(window "$1")" 33 44
    is_moved() { [[ $(geometry "$1") =~ ^3[3-9]\ [4-6][0-9]\ 420\ 280$ ]]; }
    wait_until is_moved "$1"
    chosen=$(places "$@")
    for keys in f 'f f f' 'e f e'; do
        # shellcheck disable=SC2086
        xdotool key --delay 60 $keys
        wait_until has_geometry Source '0 0 1280 720'
        xdotool key f
        wait_until has_places "$chosen" "$@"
    done
    quit_app
}

@test "after full screen, windows have the size and place that the user gave them" {
    start_display 1280x720
    make_card 320 180 0000ff
    start_app card.png -f none --view single
    keeps_what_the_user_made Source
    start_window_manager
    start_app card.png -f none --view single
    keeps_what_the_user_made Source
    start_app card.png -f mirror,flip,rotate=180
    keeps_what_the_user_made Flipped Source Mirrored Rotated
}

@test "every window has the icon, which looks like the installed one" {
    need_tools ffmpeg python3
    ffmpeg -v error -i "$BATS_TEST_DIRNAME/../../assets/camsieve.svg" -f rawvideo -pix_fmt bgra \
        svg.raw || skip 'this FFmpeg cannot read SVG'
    start_display
    start_app --demo -s 160x90
    wait_until has_windows 4
    for id in $(windows); do
        "$TOOLS/xwindow" icon "$id" 16 >/dev/null
        "$TOOLS/xwindow" icon "$id" 128 >icon.raw
    done
    quit_app
    python3 - <<'PYTHON'
icon, svg = (open(name, "rb").read() for name in ("icon.raw", "svg.raw"))
assert len(icon) == len(svg) == 4 * 128 * 128
for at in range(0, len(svg), 4):
    channels = range(4) if svg[at + 3] == 255 else [3]
    assert all(abs(icon[at + c] - svg[at + c]) < 48 for c in channels), divmod(at // 4, 128)
PYTHON
}

@test "of four windows, the result's is marked in its title, and under the mouse in its picture" {
    start_display
    make_card 480 270 0000ff
    start_app card.png -f mirror
    wait_until has_pixels 'Result .output.' 0000ff -eq $((480 * 270))
    (($(windows '.*output' | wc -l) == 1))
    [[ $(geometry '.*output') == '480 270 480 270' ]]
    is_marked() {
        xdotool mousemove $((RANDOM % 100)) 100 &&
            has_pixels '.*output' ffffff -gt 20 380 230 100 40
    }
    has_said 'no font' || wait_until is_marked
    quit_app
}

@test "under XWayland the default view is a grid, unless one was chosen" {
    need_tools xrandr
    start_display
    xrandr --setmonitor XWAYLAND0 960/250x540/140+0+0 screen
    start_app --demo -s 160x90
    wait_until window 'Source . Greyscale . Blurred . Sobel'
    quit_app
    start_app --demo -s 160x90 --view windows
    wait_until are_tiled 960 540 0
    quit_app
}

@test "without a font the windows say so, and show the pictures alone" {
    start_display
    make_card 480 270
    echo '<fontconfig/>' >fonts.conf
    FONTCONFIG_FILE=$PWD/fonts.conf start_app card.png
    wait_until has_said 'no font was found'
    xdotool key h Up
    shows_card Sobel gray grey,box=5,sobel
    wait_until shows Source bgr24 card.bgr
    quit_app
}

@test "--fullscreen starts on the whole screen" {
    start_display
    start_window_manager
    make_card 100 100 0000ff
    start_app card.png -f none --view single --fullscreen
    wait_until has_geometry Source '0 0 960 540'
    wait_until has_pixels Source 0000ff -eq $((540 * 400)) 210 0 540 400
    wait_until has_pixels Source 000000 -eq $((210 * 400)) 0 0 210 400
    quit_app
}

@test "closing any window quits, and finishes the outputs" {
    start_display
    for title in Source Sobel; do
        start_app --demo -s 160x90 --view windows -o $title.png
        wait_until has_pixels Source 00ff00 -gt 100
        "$TOOLS/xwindow" close "$(window $title)"
        app_exits_with 0
        [[ -s $title.png ]]
    done
}

@test "a window manager's close button quits, also while paused in a single window" {
    need_tools wmctrl
    start_display
    start_window_manager
    start_app --demo -s 160x90 --view single
    xdotool key space
    wait_until has_said paused
    wmctrl -i -c "$(window Sobel)"
    app_exits_with 0
}

@test "nothing plays unseen while the windows open" {
    start_display
    "$CAMSIEVE" --demo -s 64x36 -r 1000 -n 2 --stats stats.json
    grep -q '"frames_shown": 2' stats.json
}

@test "before the first frame the windows are up, say so and answer keys" {
    start_display
    mkfifo feed
    exec 5<>feed
    echo 'YUV4MPEG2 W4 H2 F30:1 Cmono' >&5
    start_app - <feed
    wait_until are_tiled 960 540 0
    has_said 'no font' || wait_until has_pixels Sobel ffffff -gt 100 100 110 280 50
    xdotool key m
    wait_until has_said_about chain mirror,grey,box=3,sobel
    quit_app
}

@test "on Wayland the windows open through XWayland" {
    start_display
    WAYLAND_DISPLAY=wayland-9 XDG_SESSION_TYPE=wayland QT_QPA_PLATFORM=wayland QT_SCALE_FACTOR=2 \
        start_app --demo -s 160x90
    wait_until are_tiled 960 540 0
    quit_app
}

# The run fails with one line about the display, which holds this text.
fails_for_display() {
    "$CAMSIEVE" --demo -s 160x90 --view single -b cpu 2>app.log 3>&- &
    APP_PID=$!
    app_exits_with 1
    (($(grep -c -- "$1.*--headless" app.log) == 1))
    (($(grep -vc '^camsieve: ' app.log) == 0))
}

@test "a missing display is a failure with one message" {
    fails_for_display 'DISPLAY is not set'
    WAYLAND_DISPLAY=wayland-9 fails_for_display XWayland
}

@test "a frozen or dead display is a failure with one message" {
    start_display
    kill -STOP "$XVFB_PID"
    fails_for_display "$DISPLAY does not answer"
    kill -CONT "$XVFB_PID"
    DISPLAY+=.7 # it has no such screen
    fails_for_display "$DISPLAY does not answer"
}

@test "a signal finishes the outputs although the display is frozen" {
    start_display
    start_app --demo -s 64x36 -o last.png --stats stats.json
    xdotool key p
    wait_until compgen -G 'camsieve-*.png' # a frame has been filtered
    kill -STOP "$XVFB_PID"
    kill -TERM "$APP_PID"
    app_exits_with 0
    grep -q 'the display .* does not answer' app.log
    [[ -s last.png && -s stats.json ]]
}

@test "when the display dies the outputs are finished, and the status is 1" {
    start_display
    start_app --demo -s 160x90 --view windows -o last.png --stats stats.json
    wait_until has_pixels Source 00ff00 -gt 100
    kill "$XVFB_PID"
    app_exits_with 1
    (($(grep -c 'display .* has gone away' app.log) == 1))
    run ! grep -v '^camsieve: ' app.log
    [[ -s last.png && -s stats.json ]]
}

@test "killing a window ends the run, and finishes the outputs" {
    start_display
    start_app --demo -s 160x90 --view windows -o last.png
    wait_until has_pixels Source 00ff00 -gt 100
    xdotool windowkill "$(window Sobel)"
    wait_until has_ended "$APP_PID"
    [[ -s last.png ]]
}

@test "a toolkit that cannot start is a failure with one message, not an abort" {
    start_display
    qt=$(ldd "${CAMSIEVE%/*}/modules/highgui.so" | awk '/libQt.Core/ { print $3 }')
    [[ $qt ]] || skip 'OpenCV is not built with Qt'
    if readelf --dynamic "$qt" | grep -q '(RPATH)'; then skip 'this Qt looks in its own folder first'; fi
    if grep -qa __tsan_init "$CAMSIEVE"; then skip 'ThreadSanitizer sees no locks after an abort in Qt'; fi
    # A broken library that only Qt's X plugin loads.
    : >libxcb-icccm.so.4
    LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} fails_for_display 'window toolkit'
}

# Stretching would repeat pixels, where the back end interpolates.
@test "a finished picture is made again for a window whose edge was dragged" {
    need_tools ffmpeg
    start_display
    make_card 480 270
    start_app card.png -f grey --view single
    id=$(window Greyscale)
    for width in $(seq 400 16 640); do
        xdotool windowsize "$id" "$width" $((width * 9 / 16))
    done
    "$CAMSIEVE" card.png -f grey,scale=640:360 -o large.png
    ffmpeg -v error -i large.png -f rawvideo -pix_fmt gray expected.raw
    wait_until shows Greyscale gray expected.raw
    quit_app
}
