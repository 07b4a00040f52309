#!/usr/bin/env bats
# The filters for calls under real key presses: o, a and l, pauses, and failures.

load common
load display
load outputs

LOW_LIGHT=denoise=50,autolight=50

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$TOOLS/figure" --format pnm far 480x270 | ffmpeg -v error -i - person.png
    "$TOOLS/figure" --frames 12 --light 0.4 --noise 5 walking 160x90 >walk.y4m
}

setup() {
    common_setup
    start_display
    cp "$BATS_FILE_TMPDIR"/{person.png,walk.y4m} .
}

teardown() {
    stop_display
}

has_saved() {
    (($(grep -c '^camsieve: saved ' app.log) == $1))
}

# snapshot_as FILE KEY...: press the keys, and keep what p then saves.
snapshot_as() {
    local before
    before=$(grep -c '^camsieve: saved ' app.log || true)
    xdotool key "${@:2}" p
    wait_until has_saved $((before + 1))
    mv camsieve-*.png "$1"
}

# is_person_through FILE CHAIN
is_person_through() {
    sieve person.png -f "$2" -y -o expected.png
    cmp expected.png "$1"
}

@test "o, a and l give the pictures of their chains, and switch off again" {
    need_model
    start_app person.png -b cpu -f none --view single
    snapshot_as blurred.png o
    snapshot_as all.png a l
    snapshot_as bare.png o a l
    quit_app
    [[ $(said_about chain) == "portrait=50|follow=2,portrait=50|$LOW_LIGHT,follow=2,portrait=50|"*"|none" ]]
    is_person_through blurred.png portrait
    is_person_through all.png denoise,autolight,follow,portrait
    is_person_through bare.png none
    run -1 cmp -s bare.png blurred.png
}

@test "every look keeps a backdrop, and call replaces a portrait" {
    need_model
    start_app person.png -b cpu -f backdrop=white,portrait=90,sepia --view single
    snapshot_as kept.png 1 2 3 4 5 6 7 8 9 0
    xdotool key Left Up
    wait_until has_said "chain: $LOW_LIGHT,backdrop=white,portrait=55"
    quit_app
    [[ $(grep -c 'chain: .*backdrop=white,portrait=' app.log) == 12 ]]
    is_person_through kept.png backdrop=white,portrait=90
}

@test "--model-dir reaches the keys and the presets, and the arrows pass a call that is refused" {
    start_app person.png -b cpu -f none --view single --model-dir nowhere
    xdotool key o a 9 Right Right l
    wait_until has_said_about chain "mosaic=12|none|$LOW_LIGHT"
    [[ $(grep -c 'nowhere.*make model' app.log) == 3 ]]
    quit_app
}

# With the app paused in mid-video.
holds_still_under_keys() {
    snapshot_as first.png space
    snapshot_as again.png
    snapshot_as viewed.png v v v v
    snapshot_as looked.png 4 0
    snapshot_as hidden.png x x
    snapshot_as adjusted.png Up Down
    snapshot_as toggled.png o o
    quit_app
    for picture in again viewed looked hidden adjusted toggled; do
        cmp first.png $picture.png
    done
}

@test "a paused file stays as it is under keys that undo each other" {
    need_model
    start_app walk.y4m --loop -b cpu -f denoise,autolight,follow,portrait --view single -o out.y4m
    wait_until holds_frames out.y4m 5
    holds_still_under_keys
}

@test "so does a paused live source" {
    need_model
    start_app --demo -s 160x90 -b cpu -f denoise,autolight,follow,portrait --view single -o out.y4m
    wait_until holds_frames out.y4m 5
    holds_still_under_keys
}

@test "when a chain with portrait cannot run, outputs get black, whichever look is chosen" {
    need_model
    for size in 64x48 32x24; do
        ffmpeg -v error -f lavfi -i color=white:$size:r=25 -frames:v 3 -f mjpeg -
    done >shrinks.mjpeg
    start_app shrinks.mjpeg -b cpu -f portrait,crop=48:40 --view single -o out.y4m
    wait_until has_said 'sending black'
    wait_until holds_frames out.y4m 6
    snapshot_as black.png 0 a l
    quit_app
    [[ $(raw_pixels out.y4m gray -vf scale=1:1 | od -An -tu1 -v | xargs) =~ ^255\ 255\ 255(\ 0)+$ ]]
    [[ $(raw_pixels black.png gray | tr -d '\0' | wc -c) == 0 ]]
}

@test "a model that vanishes in mid-run takes no blur away" {
    need_model
    cp -r "$MODEL_DIR" models
    start_app person.png -b cpu -f portrait --view single --model-dir models
    rm -r models
    snapshot_as kept.png 1 0 o o
    quit_app
    is_person_through kept.png portrait
}
