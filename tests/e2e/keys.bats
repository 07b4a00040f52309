#!/usr/bin/env bats
# Real key presses, and what they do to the pixels on the screen.

load common
load display

setup_file() {
    cd "$BATS_FILE_TMPDIR" && make_card 480 270
}

setup() {
    common_setup
    start_display
    cp "$BATS_FILE_TMPDIR"/card.* .
}

teardown() {
    stop_display
}

# Overlays lie on the window that last had a key, which is Source here, so the others are exact.
start_on_card() {
    start_app card.png "$@"
    wait_until has_windows 4
    wait_until has_pixels Source 000000 -lt 20000
}

need_font() {
    if has_said 'no font'; then skip 'no font is installed'; fi
}

@test "g, b, s and m toggle stages, which return to their place with their strength" {
    start_on_card
    xdotool key Up
    shows_card Sobel gray grey,box=5,sobel
    xdotool key b
    shows_card Sobel gray grey,sobel
    xdotool key m b
    shows_card Sobel gray mirror,grey,box=5,sobel
    xdotool key s g
    shows_card Blurred bgr24 mirror,box=5
    has_said_about chain 'grey,box=5,sobel|grey,sobel|mirror,grey,sobel|mirror,grey,box=5,sobel|mirror,grey,box=5|mirror,box=5'
    quit_app
}

@test "digits and arrows choose presets, and no window opens, closes or moves" {
    start_on_card
    places() { for id in $(windows | sort); do echo "$id $("$TOOLS/xwindow" geometry "$id")"; done; }
    before=$(places)
    xdotool key 0
    shows_card Result bgr24 none
    (($(windows Result | wc -l) == 3))
    xdotool key 8 Right 1 Right Left
    shows_card Sobel gray grey,box=3,sobel
    wait_until has_said_about chain "none|$("$CAMSIEVE" --list-presets --json |
        jq -r '[.[7, 8, 0, 1, 0].chain] | join("|")')"
    [[ $(places) == "$before" ]]
    xdotool key Escape
    app_exits_with 0
}

@test "keys sent to any one window arrive" {
    start_on_card
    for title in Sobel Blurred Greyscale Source; do
        xdotool key --window "$(window $title)" Up
    done
    wait_until has_said_about chain 'grey,box=5,sobel|grey,box=7,sobel|grey,box=9,sobel|grey,box=11,sobel'
    quit_app
}

@test "no key is lost while the program cannot paint" {
    start_on_card -f box=1
    kill -STOP "$APP_PID"
    xdotool key --delay 5 --repeat 20 Up
    xdotool key --delay 5 m m m
    kill -CONT "$APP_PID"
    quit_app
    [[ $(said_about chain) == *'|box=41|mirror,box=41|box=41|mirror,box=41' ]]
}

@test "no key is lost while windows open and close" {
    start_on_card -f box=1
    xdotool key --delay 60 v Up v Up v Up v Up Up Up f Up f Up Up Up
    quit_app
    [[ $(said_about chain) == *'|box=21' ]]
}

@test "a held toggle acts once, and a held arrow goes on" {
    start_on_card
    xdotool keydown m
    sleep 1.2 # the server begins to repeat a key after 0.66 s
    xdotool keyup m keydown Up
    wait_until has_said 'chain: mirror,grey,box=9,sobel'
    xdotool keyup Up
    [[ $(said_about chain) == 'mirror,grey,box=3,sobel|mirror,grey,box=5,sobel|'* ]]
    quit_app
}

@test "Caps Lock, Shift and the keypad work, and Ctrl and Alt combinations do nothing" {
    start_on_card
    xdotool key ctrl+s alt+g Caps_Lock m Caps_Lock shift+b KP_0 KP_End
    quit_app
    has_said_about chain 'mirror,grey,box=3,sobel|mirror,grey,sobel|mirror|mirror,grey,box=3,sobel'
}

@test "French and Russian keyboards work" {
    need_tools setxkbmap
    start_on_card
    xdotool key shift # the server gives xdotool's keyboard its own layout at its first key
    setxkbmap fr
    xdotool key 19 10 47 # by key code: à, & and m
    wait_until has_said_about chain 'none|grey,box=3,sobel|mirror,grey,box=3,sobel'
    setxkbmap ru,us
    xdotool key 42 24 # п and й, on the keys of g and q
    app_exits_with 0
    has_said 'chain: mirror,box=3,sobel'
}

@test "a key that cannot act says why, on screen too, and the notice goes away" {
    start_on_card -b cpu -f grey
    need_font
    xdotool key Up z
    wait_until has_said 'that needs CUDA: '
    grep -q strength app.log
    has_said_about chain ''
    wait_until has_pixels Source ffffff -gt 100 0 200 480 70
    wait_until shows Source bgr24 card.bgr
    quit_app
}

@test "the hint shows at first, and h and i show and hide help and rates" {
    start_on_card
    need_font
    wait_until has_pixels Source ffffff -gt 20 380 0 100 40
    xdotool key h
    wait_until has_pixels Source 7ab4ff -gt 50 0 50 480 220
    xdotool key h i
    wait_until has_pixels Source 7ab4ff -eq 0
    wait_until has_pixels Source ffffff -gt 200 0 0 240 100
    xdotool key i
    wait_until shows Source bgr24 card.bgr
    quit_app
}

@test "the help leaves out the keys that need a model where there is none" {
    need_model
    make_card 320 180 000000
    keys_in_help() {
        start_app card.png -f none --view single "$@" >/dev/null
        need_font
        xdotool key h
        wait_until has_pixels Source 7ab4ff -gt 200 0 60 960 480
        "$TOOLS/xwindow" count "$(window Source)" 7ab4ff >ink
        quit_app
    }
    keys_in_help
    with_model=$(<ink)
    keys_in_help --model-dir nowhere
    (($(<ink) < with_model))
}

@test "Space holds the frame, and keys still refilter it" {
    start_app --demo -s 480x270
    wait_until has_pixels Source 00ff00 -gt 500
    below_marks() { "$TOOLS/xwindow" gray "$(window "$1")" 0 0 40 480 230; }
    is_held_frame() { below_marks Blurred | cmp -s - held.raw; }
    is_another() { ! is_held_frame; }
    is_unblurred() { below_marks Greyscale >held.raw && is_held_frame; }
    xdotool key space Down
    wait_until is_unblurred
    xdotool key Up
    wait_until is_another
    xdotool key Down
    wait_until is_held_frame
    xdotool key space
    wait_until is_another
    quit_app
}

@test "a pause shows a mark" {
    start_on_card
    need_font
    xdotool key space
    wait_until has_pixels Source ffd166 -gt 20 380 0 100 40
    xdotool key space
    wait_until has_pixels Source ffd166 -eq 0
    quit_app
}

@test "x makes the result black until it is pressed again" {
    start_on_card
    xdotool key x
    wait_until has_pixels Sobel 000000 -eq $((480 * 230)) 0 40 480 230
    xdotool key x
    shows_card Sobel gray grey,box=3,sobel
    quit_app
}

@test "overlays reach neither an output nor a snapshot" {
    "$CAMSIEVE" card.png -f mirror -o plain.png
    mkdir saved
    start_app card.png -f mirror --view single -o watched.png --save-dir saved
    need_font
    wait_until has_pixels Mirrored 000000 -lt 20000
    xdotool key h i space g g
    wait_until has_said_about chain 'mirror,grey|mirror'
    wait_until has_pixels Mirrored 7ab4ff -gt 200
    xdotool key p
    wait_until compgen -G 'saved/*.png'
    quit_app
    cmp plain.png watched.png
    cmp plain.png saved/*.png
}

@test "r shows a red mark on every window while it records" {
    start_on_card
    need_font
    xdotool key r
    for title in Source Greyscale Blurred Sobel; do
        wait_until has_pixels $title ff6461 -gt 30 340 0 140 40
    done
    xdotool key r
    shows_card Sobel gray grey,box=3,sobel
    quit_app
}

@test "c, z, k, [ and ] change how CUDA works, and never the pixels" {
    "$CAMSIEVE" card.png -b cuda -o probe.png || skip 'there is no usable GPU'
    start_on_card -b cuda
    box=3
    while read -r key backend; do
        xdotool key "$key" Up
        shows_card Sobel gray "grey,box=$((box += 2)),sobel"
        [[ "|$(said_about 'back end')" == *"|$backend" ]]
    done <<'KEYS'
z CUDA, copy, fast kernels
k CUDA, copy, textbook kernels in 16x16 blocks
bracketright CUDA, copy, textbook kernels in 32x8 blocks
z CUDA, zero-copy, textbook kernels in 32x8 blocks
bracketleft CUDA, zero-copy, textbook kernels in 16x16 blocks
c CPU
c CUDA, zero-copy, textbook kernels in 16x16 blocks
k CUDA, zero-copy, fast kernels
KEYS
    quit_app
}
