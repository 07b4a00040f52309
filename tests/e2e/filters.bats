#!/usr/bin/env bats
# Every filter and preset through the program, and the files that chains name.

load common
load display
load outputs

setup() {
    common_setup
}

teardown() {
    stop_display
}

# A name as a chain takes it.
escaped() {
    # shellcheck disable=SC2001 # an & in a substitution needs bash 5.2
    sed 's/[\\,:]/\\&/g' <<<"$1"
}

result() {
    sieve "$1" -f "$2" -y -o result.png && raw_pixels result.png rgb24
}

@test "every filter and preset changes the picture, and the chain that it reports does the same" {
    need_model
    # Dim and noisy, with a person and something green.
    "$TOOLS/figure" --frames 3 --light 0.35 --noise 4 far 128x96 >in.y4m
    make_clip logo.png 1
    sieve in.y4m -f none -o none.png
    printf 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n' >negative.cube
    sieve --list-filters --json | jq -r '.[].name
        | {crop: "crop=9:7", lut: "lut=negative.cube", overlay: "overlay=logo.png"}[.] // .' >chains
    sieve --list-presets --json | jq -r '.[].name' >>chains
    (($(wc -l <chains) >= 53))
    while read -r chain; do
        echo "$chain"
        sieve in.y4m -f "$chain" -y -o a.png --stats s.json
        run ! cmp -s none.png a.png
        sieve in.y4m -f "$(jq -r .chain s.json)" --threads 1 -y -o b.png
        cmp a.png b.png
    done <chains
}

@test "privacy leaves as few colours in a large frame as in a small one" {
    for size in 640x360 1920x1080; do
        sieve --demo -s $size -r 1 -n 1 -f privacy -y -o hidden.png
        colours=$(raw_pixels hidden.png rgb24 | od -An -tx1 -w3 | grep -vF '*' | sort -u | wc -l)
        ((colours > 100 && colours <= 21 * 12))
    done
}

@test "--list-filters has each kind once, and fits 80 columns" {
    sieve --list-filters >list
    [[ $(grep '^[A-Z]' list | xargs) == 'Geometry: Colour: Neighbourhood: Looks: Keying: Calls:' ]]
    run ! grep -E '.{81}' list
    sieve --list-filters --json | jq -e '.[] | select(.name == "hue") | .kind == "Colour"'
}

@test "lut and chromakey read files of any name" {
    make_card 16 8 00ff00
    make_clip behind.png 1 16x8 rgb24
    sieve card.png -f invert -o negative.png
    for name in 'a, b:c\d=%d.x' 'http:é' $'\xff\n*' - 0; do
        printf 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n' >"./$name"
        sieve card.png -f "lut=$(escaped "$name")" -y -o out.png
        cmp negative.png out.png
        cp behind.png "./$name"
        result card.png "chromakey=green:80:10:100:$(escaped "$name")" >keyed.raw
        raw_pixels behind.png rgb24 | cmp - keyed.raw
    done
}

@test "the picture behind is turned upright by its EXIF" {
    make_card 16 32 00ff00
    make_clip plain.jpg 1 32x16 yuvj444p
    {
        printf '\xff\xd8\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0'
        tail -c +3 plain.jpg
    } >turned.jpg
    result plain.jpg rotate=90 >expected.raw
    result card.png chromakey=green:80:10:100:turned.jpg | cmp - expected.raw
}

@test "a picture that cannot be used gets one message" {
    key=chromakey=green:80:10:100
    make_clip whole.png 1
    head -c 150 whole.png >cut.png
    echo words >notes.txt
    mkfifo pipe
    refuses 2 "'gren' is neither a colour nor a picture: No such file" -f $key:gren
    refuses 2 'cut.png*try another copy' -f $key:cut.png
    refuses 2 'notes.txt*is text' -f $key:notes.txt
    refuses 2 'a pipe' -f $key:pipe
}

@test "a crop outside the frame fails, and leaves no file" {
    make_clip in.y4m 2
    mkdir out
    refuses 1 'crop=60:40:8:0*64x48' in.y4m -f crop=60:40:8:0 -oout/a.{png,mkv,mp4,y4m} --stats out/s
    [[ -z $(ls -A out) ]]
    echo precious >old.mkv
    refuses 1 'crop=65:48*64x48' in.y4m -f crop=65:48 -y -o old.mkv
    [[ $(<old.mkv) == precious ]]
}

@test "stepping through every preset during a live recording neither stalls nor leaks" {
    need_model
    mkdir -p "$XDG_CONFIG_HOME/camsieve"
    make_card 16 8
    printf '[presets]\nown = scale=80:44,chromakey=green:80:10:100:%s\n' "$PWD/card.png" \
        >"$XDG_CONFIG_HOME/camsieve/config.ini"
    # Its own preset is all set-up, which the others keep, and so is call from the first round on.
    sieve --list-presets --json | jq -r 'map(.chain) | .[-1] as $own | "\($own),\(.[-2])" as $call
        | .[:-2] as $looks | ($own, $call, $call) as $kept | "\($kept),\($looks[])", $call, $call' >chains
    start_display
    start_app --demo -s 160x90 -f own -o recording.mkv

    has_stepped() { (($(grep -c '^camsieve: chain: ' app.log) == $1)); }
    has_grown() { (($(stat -c %s recording.mkv) > $1)); }
    count() { find "/proc/$APP_PID/$1" -mindepth 1 -maxdepth 1 | wc -l; }
    holds_no_more() { (($(count task) <= threads && $(count fd) <= descriptors)); }
    wait_until holds_frames recording.mkv 1
    for round in 1 2 3; do
        xdotool key --delay 60 --repeat 11 --repeat-delay 60 Right
        wait_until has_stepped $((round * 11))
        wait_until has_grown "$(stat -c %s recording.mkv)"
        ((round > 1)) || threads=$(count task) descriptors=$(count fd)
    done
    wait_until holds_no_more
    wait_until holds_frames recording.mkv $(($(frame_count recording.mkv) + 3))
    quit_app
    has_said_about chain "$(paste -sd '|' chains)"
    plays_cleanly recording.mkv
    [[ $(probe recording.mkv stream=width,height) == 80,44 ]] # it keeps its first size
}
