#!/usr/bin/env bats
# A system that runs out of threads, or has no locks. See shortage.c.

load ../e2e/common
load ../e2e/outputs

SHORTAGE=$(dirname "$CAMSIEVE")/tests/faults/shortage.so

setup() {
    common_setup
}

teardown() {
    end_sieve
}

# make_input FILE ENCODER [FFMPEG_OPTION]...
make_input() {
    ffmpeg -v error -encoders | grep -q " $2 " || skip "FFmpeg has no $2 encoder"
    ffmpeg -v error -f lavfi -i testsrc=320x240 -frames:v 3 -c:v "$2" "${@:3}" "$1"
}

# starve INPUT OUTPUT: convert with no thread to spare, then with one, and so on until none is
# refused. Each run gives the right result or says that threads lack. All is said in ./said.
starve() {
    local limit status options=("$1" -b cpu --threads 3 -f none -y -o)
    "$CAMSIEVE" "${options[@]}" "want.$2"
    touch refused
    for ((limit = 0; limit < 100; limit++)); do
        rm refused 2>/dev/null || return 0
        status=0
        SHORTAGE_THREADS=$limit LD_PRELOAD=$SHORTAGE "$CAMSIEVE" "${options[@]}" "got.$2" 2>err ||
            status=$?
        echo "$limit threads: status $status: $(<err)" | tee -a said
        if ((status == 0)); then
            cmp "want.$2" "got.$2"
        else
            [[ $status == 1 && $(wc -l <err) == 1 ]]
            grep -qE 'out of threads.*--threads 1' err
        fi
    done
    false
}

@test "the engine, H.264's decoder and x264 each name a lack of threads" {
    make_input in.mp4 libx264
    starve in.mp4 out.mp4
    grep -q 'filters: out of threads' said
    grep -q 'in.mp4: out of threads' said
    grep -q 'out.mp4: cannot encode video: out of threads' said
}

@test "a decoder with threads for slices" {
    make_input in.mpg mpeg2video
    starve in.mpg out.y4m
}

@test "AV1" {
    make_input in.mkv libaom-av1 -cpu-used 8 -pix_fmt yuv420p
    starve in.mkv out.y4m
}

@test "VP9 with alpha" {
    make_input in.webm libvpx-vp9 -s 640x64 -tile-columns 1 -pix_fmt yuva420p
    starve in.webm out.y4m
}

@test "JPEG XL, to a PNG" {
    make_input in.jxl libjxl -frames:v 1
    starve in.jxl out.png
}

@test "MJPEG, to a JPEG" {
    make_input in.avi mjpeg
    starve in.avi out.jpg
}

@test "a palette, which libswscale converts" {
    make_input in.gif gif
    starve in.gif out.y4m
}

@test "without locks every output is written, and one that a second run overwrites is reported" {
    make_clip in.y4m 5
    export SHORTAGE_LOCKS=1
    for _ in new old; do
        LD_PRELOAD=$SHORTAGE sieve in.y4m -y -o a.mkv -o a.y4m -o a.png --stats a.json
        [[ $(frame_count a.mkv) == 5 && $(frame_count a.y4m) == 5 && -s a.png && -s a.json ]]
    done
    LD_PRELOAD=$SHORTAGE start_sieve --demo -s 64x48 -o live.y4m
    wait_until holds_frames live.y4m 10
    LD_PRELOAD=$SHORTAGE sieve in.y4m -y -o live.y4m
    sieve_exits_with 1
    grep -q 'has overwritten it' sieve.log
}
