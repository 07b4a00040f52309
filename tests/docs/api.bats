#!/usr/bin/env bats
# The examples in docs/api.md do what the page says. docs.mk builds them.

load ../e2e/common
load ../e2e/outputs

setup() {
    common_setup
    EXAMPLE=$TOOLS/../docs/example
    TO_NV12=$TOOLS/../docs/to-nv12
    PROMISED=$(sed -n '/^.\{3\}text$/,/^.\{3\}$/p' "$BATS_TEST_DIRNAME/../../docs/api.md" | sed '1d;$d')
}

@test "the API example prints what the page shows, as C" {
    run -0 "$EXAMPLE-c"
    [[ $output == "$PROMISED" && -n $output ]]
}

@test "the API example prints what the page shows, as C++" {
    run -0 "$EXAMPLE-c++"
    [[ $output == "$PROMISED" && -n $output ]]
}

@test "the API example reports a misspelt chain" {
    run -1 "$EXAMPLE-c" grey,sobl
    [[ $output == "example: "*sobl*sobel* ]]
}

# make_mjpeg FILE FRAMES: smooth colours in 4:3, which differ left from right and frame from frame.
make_mjpeg() {
    ffmpeg -v error -f lavfi -i "nullsrc=s=320x240,format=gbrp,geq=r=X*0.7:g=Y:b=200-40*N" \
        -frames:v "$2" -pix_fmt yuvj422p -q:v 2 -f mjpeg "$1"
}

@test "the MJPEG example gives the NV12 that FFmpeg does, as C and as C++" {
    make_mjpeg camera.mjpeg 2
    ffmpeg -v error -i camera.mjpeg -f rawvideo -sws_flags accurate_rnd+full_chroma_int -vf \
        format=gbrp,hflip,scale=960:720,pad=1280:720:160,scale=out_color_matrix=bt709:out_range=tv,format=nv12 \
        expected.nv12
    "$TO_NV12-c" mirror <camera.mjpeg >c.nv12
    "$TOOLS/compare" c.nv12 expected.nv12 4 0.5
    "$TO_NV12-c++" mirror <camera.mjpeg | cmp - c.nv12
}

@test "the page's command encodes every frame" {
    make_mjpeg camera.mjpeg 3
    ln -s "$TO_NV12-c" to-nv12
    sed -n '/^\.\/to-nv12 /,/call\.mkv$/p' "$BATS_TEST_DIRNAME/../../docs/api.md" >encode.sh
    bash -o pipefail encode.sh
    [[ $(probe call.mkv stream=width,height,color_space) == 1280,720,bt709 ]]
    holds_frames call.mkv 3
}

# converts_between_whole_frames FILE COUNT: with FILE's bytes between two copies of one.jpg, the
# example gives one.jpg's result COUNT times.
converts_between_whole_frames() {
    local i
    "$TO_NV12-c" <one.jpg >one.nv12
    [[ -s one.nv12 ]]
    cat one.jpg "$1" one.jpg | "$TO_NV12-c" >result.nv12 2>messages
    for ((i = 0; i < $2; i++)); do cat one.nv12; done | cmp - result.nv12
}

@test "the MJPEG example leaves out a damaged frame, says so, and goes on" {
    make_mjpeg one.jpg 1
    head -c -300 one.jpg >cut.bad
    { cat cut.bad && printf '\xff\xd9\0\0'; } >cut-and-ended.bad
    LC_ALL=C sed 's/\(\xff\xc0\x00\x11\x08\)\x00/\1\x80/' one.jpg >too-tall.bad
    { cat cut.bad && head -c 17M /dev/zero | tr '\0' '\377'; } >endless.bad
    for file in *.bad; do
        converts_between_whole_frames "$file" 2
        [[ $(<messages) == 'to-nv12: a frame is left out: '?* && $(wc -l <messages) == 1 ]]
    done
}

@test "the MJPEG example keeps frames that lack an end marker" {
    make_mjpeg one.jpg 1
    { head -c -2 one.jpg && head -c -2 one.jpg; } >unended
    converts_between_whole_frames unended 4
    [[ ! -s messages ]]
}

@test "the MJPEG example does not take a thumbnail for a frame" {
    make_mjpeg one.jpg 1
    ffmpeg -v error -f lavfi -i color=red:s=16x16 -frames:v 1 thumbnail.jpg
    { printf '\xff\xd8\xff\xe1\x10\x02' && cat thumbnail.jpg; } >with-thumbnail
    truncate -s $((4 + 0x1002)) with-thumbnail
    tail -c +3 one.jpg >>with-thumbnail
    converts_between_whole_frames with-thumbnail 3
    [[ ! -s messages ]]
}
