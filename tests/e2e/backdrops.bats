#!/usr/bin/env bats
# The pictures and clips that overlay, chromakey and backdrop name.

load common
load outputs

KEY=chromakey=green:80:10:100

setup() {
    common_setup
}

# draw FILE FRAMES GRAPH [FFMPEG_OPTION]...
draw() {
    ffmpeg -v error -nostdin -y -f lavfi -i "$3" -frames:v "$2" "${@:4}" "$1"
}

# green_screen FILE FRAMES RATE
green_screen() {
    draw "$1" "$2" "color=0x00b140:s=64x48:r=$3" -pix_fmt yuv444p
}

# steps FILE [FFMPEG_OPTION]...: three flat frames of 0.2 s, with the levels 40, 120 and 200.
steps() {
    draw "$1" 3 'color=s=32x32:r=5,format=gray,geq=40+80*N' "${@:2}"
}

# levels FILE X Y: that pixel's green in each frame, to the nearest 10.
levels() {
    raw_pixels "$1" rgb24 -vf "format=rgb24,crop=1:1:$2:$3" | od -An -v -tu1 -w3 |
        awk '{ print int($2 / 10 + 0.5) * 10 }' | xargs
}

@test "an overlay shows what is beneath through its transparency, where it is put" {
    draw in.png 1 color=0x282828:s=200x100,format=rgb24
    draw logo.png 1 'color=magenta@0:s=20x20,format=rgba[a];color=0xc8c8c880:s=20x20,format=rgba[b];
        color=0xc8c8c8:s=20x20,format=rgba[c];[a][b][c]hstack=3'
    sieve in.png -f overlay=logo.png:0:0:30 -o corner.png
    [[ $(for x in 10 30 50 70; do levels corner.png $x 10; done | xargs) == '40 120 200 40' ]]
    [[ $(levels corner.png 50 19) == 200 && $(levels corner.png 50 20) == 40 ]]
    sieve in.png -f overlay=logo.png:100:100:60 -o large.png
    [[ $(for x in 100 140 199; do levels large.png $x 99; done | xargs) == '40 120 200' ]]
}

@test "what lies under an overlay's full transparency makes no difference when it is scaled" {
    make_clip in.png 1 100x60 rgb24
    for colour in magenta green; do
        draw logo.png 1 "color=$colour@0:s=22x22,format=rgba[a];color=white:s=22x22,format=rgba[b];[a][b]hstack"
        sieve in.png -f overlay=logo.png:50:50:31 -o $colour.png
    done
    cmp magenta.png green.png
}

@test "an overlay that cannot be used gets one message" {
    steps moving.gif
    mkfifo pipe
    refuses 2 'moving.gif*an animation' -f overlay=moving.gif
    refuses 2 'gone.png*No such file' -f overlay=gone.png
    refuses 2 'a pipe' -f overlay=pipe
}

@test "a clip loops behind a key by the input's times, at any rate" {
    green_screen fast.y4m 14 10
    green_screen slow.y4m 5 2
    for clip in clip.gif clip.apng clip.mp4 clip.mkv; do
        echo $clip
        if [[ $clip == *.m* ]]; then steps $clip -pix_fmt yuv420p; else steps $clip; fi
        sieve fast.y4m -f $KEY:$clip -y -o out.y4m
        [[ $(levels out.y4m 30 20) == '40 40 120 120 200 200 40 40 120 120 200 200 40 40' ]]
        sieve slow.y4m -f $KEY:$clip -y -o out.y4m
        [[ $(levels out.y4m 30 20) == '40 200 200 120 120' ]]
    done
}

@test "a clip's frame is used just as the same picture would be, on any number of threads" {
    green_screen in.y4m 30 25
    make_clip clip.mkv 7 90x40
    sieve in.y4m -f $KEY:clip.mkv --threads 1 -o one.y4m
    sieve in.y4m -f $KEY:clip.mkv --threads 3 -o three.y4m
    cmp one.y4m three.y4m

    sieve clip.mkv -n 3 -f none -o third.png
    sieve in.y4m -n 1 -f $KEY:third.png -o still.png
    sieve in.y4m -n 10 -f $KEY:clip.mkv -o moving.png
    cmp still.png moving.png
}

@test "a clip that cannot be played gets one message, and a cut one loops what it holds" {
    green_screen in.y4m 6 5
    steps whole.mkv -c:v rawvideo
    head -c -600 whole.mkv >cut.mkv
    head -c 100 whole.mkv >stump.mkv
    refuses 2 'stump.mkv*damaged' in.y4m -f $KEY:stump.mkv -o out.y4m
    refuses 2 'an address' in.y4m -f "$KEY:file\\:///clip.mp4" -o out.y4m
    sieve in.y4m -f $KEY:cut.mkv -o out.y4m
    [[ $(levels out.y4m 30 20) == '40 120 40 120 40 120' ]]
}

@test "no output overwrites a clip" {
    green_screen in.y4m 2 5
    steps clip.mkv
    cp clip.mkv copy.mkv
    ln clip.mkv link.mkv
    refuses 1 'never overwritten' in.y4m -f $KEY:clip.mkv -y -o link.mkv
    cmp clip.mkv copy.mkv
}

@test "backdrop puts a colour, a picture or a clip behind a person" {
    need_model
    "$TOOLS/figure" --frames 4 --rate 5 still 320x180 >in.y4m
    steps clip.gif
    draw still.png 1 color=0x505050:s=20x20,format=rgb24
    sieve in.y4m -f none -o none.y4m
    for case in 'a0a0a0 160 160 160 160' 'still.png 80 80 80 80' 'clip.gif 40 120 200 40'; do
        sieve in.y4m -f "backdrop=${case%% *}" -y -o out.y4m
        [[ $(levels out.y4m 10 10) == "${case#* }" ]]
        [[ $(levels out.y4m 160 160) == "$(levels none.y4m 160 160)" ]]
    done
}
