#!/usr/bin/env bats
# --bench: its rows, its two forms and its breakdown. No test looks at how long anything took.

load common
load display

stderr='' # set by run --separate-stderr

setup() {
    common_setup
    export CUDA_VISIBLE_DEVICES= # the same rows on every machine
    SMALL=(--bench -s 33x17 -b cpu --threads 1)
}

teardown() {
    stop_display
}

bench() {
    "$CAMSIEVE" "$@" --json >report.json
}

holds() {
    jq -e "$@" report.json >/dev/null || {
        cat report.json
        return 1
    }
}

make_clip() {
    ffmpeg -v error -f lavfi -i testsrc2=s=64x48:r=30 -frames:v 5 "${@:2}" "$1"
}

@test "the JSON has every field, and CUDA rows that cannot run say why" {
    bench --bench -s 33x17 --threads 2
    holds '.version and .host.cpu and .gpus == [] and .gpu == null and .breakdown == null'
    holds '.results | all(.chain == "grey,box=3,sobel" and .width == 33 and .height == 17 and
        .pixel_format == "grey" and .output_format == "auto" and .jpeg_bytes == null)'
    holds '.results[0] | .backend == "cpu" and .threads == 2 and .kernel == null and
        .transfer == null and .verified == true and .skipped == null and .spread_pct >= 0 and
        .cpu_ms >= 0 and
        .frame_ms.p50 <= .frame_ms.p99 and (.fps * .frame_ms.p50 | round) == 1000'
    holds '[.results[1:][] | "\(.kernel) \(.transfer)"] == ["textbook pageable", "textbook copy",
        "textbook zero-copy", "fast pageable", "fast copy", "fast zero-copy", "bus-limit zero-copy"]'
    holds '.results[1:] | all(.backend == "cuda" and (.skipped | startswith("no CUDA: ")) and
        [.threads, .fps, .frame_ms.p50, .frame_ms.p99, .cpu_ms, .spread_pct, .verified] ==
        [range(7) | null])'
}

@test "the table is Markdown, with each reason once below it" {
    run -0 --separate-stderr "$CAMSIEVE" --bench -s 33x17 --threads 1
    [[ -z $stderr ]]
    [[ $(grep -c '^| 33x17 .*| CPU, 1 thread .*| exact  |$' <<<"$output") == 1 ]]
    [[ $(grep -c '^| 33x17 .*| CUDA .*skipped (1)' <<<"$output") == 7 ]]
    [[ $(grep -c 'no CUDA' <<<"$output") == 1 ]]
    [[ $(awk -F'|' '/^\|/ { print NF }' <<<"$output" | sort -u) == 10 ]]
}

@test "without --threads the CPU runs with one thread and with all" {
    bench --bench -s 33x17 -b cpu
    holds '[.results[].threads] == ([1, .host.processors] | unique)'
}

@test "options narrow the rows, and -b cuda without CUDA fails after saying why" {
    run -1 bench --bench -b cuda --kernel textbook --transfer copy --block 32x4
    [[ $output == 'camsieve: no row of the benchmark can run: no CUDA: '* ]]
    holds '[.results[] | "\(.width)x\(.height)"] == ["640x480", "1280x720", "1920x1080", "3840x2160"]'
    holds '.results | all(.kernel == "textbook" and .transfer == "copy" and .block == "32x4")'
}

@test "every pixel format is checked, with the stages that a view shows" {
    local format
    for format in yuyv nv12 bgr mjpeg; do
        bench "${SMALL[@]}" --pixel-format $format --view windows -f mirror,grey,box=5,sobel
        holds ".stages == [0, 2, 3, 4] and [.results[] | .pixel_format, .verified] == [\"$format\", true]"
    done
}

@test "every output format is checked, and named" {
    local format formats
    formats=$("$CAMSIEVE" --help | sed -n 's/^ *--output-format //p')
    [[ $formats == *yuv420* ]]
    for format in ${formats//|/ }; do
        bench "${SMALL[@]}" --pixel-format mjpeg --output-format "$format" -f studio
        holds "[.results[] | .output_format, .verified] == [\"$format\", true]"
    done
    run -0 "$CAMSIEVE" "${SMALL[@]}" --pixel-format mjpeg --output-format NV12
    [[ $output == *'on mjpeg frames, to nv12'*' CPU ms |'* ]]
}

@test "MJPEG frames have a webcam's size, and no bus limit" {
    bench --bench -s 1920x1080 --threads 1 --pixel-format mjpeg -f none
    holds '.results[0] | .verified and .jpeg_bytes > 300 * 1024 and .jpeg_bytes < 330 * 1024'
    holds '[.results[].kernel] | unique == [null, "fast", "textbook"]'
}

@test "a chain with no stages can be timed" {
    bench "${SMALL[@]}" -f none
    holds '.results[0] | .chain == "none" and .verified'
}

@test "a chain that fits no size fails, and names the cause" {
    run -1 bench "${SMALL[@]}" -f crop=100:100
    [[ $output == 'camsieve: no row of the benchmark can run: '*crop* ]]
    holds '.results[0] | .fps == null and (.skipped | contains("crop"))'
}

@test "a chain too slow for the time limit is skipped without being run" {
    local chain
    chain=$(printf 'median=5,%.0s' {1..31})median=5
    bench --bench -b cpu --threads 1 -s 16384x8192 --pixel-format bgr -f "$chain"
    holds '.results[0] | .fps == null and (.skipped | contains("time"))'
}

@test "with a file it names the slowest step" {
    make_clip 'a "clip".mkv' -c:v mjpeg
    bench "${SMALL[@]}" 'a "clip".mkv'
    holds '.breakdown | .input == "a \"clip\".mkv" and .frames == 5 and .width == 64 and
        [.steps[].name] == ["capture", "decoding", "filtering"] and
        .bottleneck == (.steps | max_by(.frame_ms).name)'
}

@test "on CUDA, a frame whose damage only filtering finds is left out" {
    unset CUDA_VISIBLE_DEVICES
    "$CAMSIEVE" --list-devices --json | jq -e '.gpus[0]' >/dev/null || skip 'there is no GPU'
    make_clip %d.jpg
    { head -c -300 2.jpg && printf '\xff\xd9'; } >cut.jpg && mv cut.jpg 2.jpg
    ffmpeg -v error -i %d.jpg -c copy clip.avi
    bench --bench -s 33x17 -b cuda --kernel fast --transfer zero-copy clip.avi
    holds '.breakdown.steps[2] | .name == "filtering" and .frame_ms > 0 and .skipped == null'
}

@test "with a pipe the table is followed by the breakdown" {
    make_clip clip.y4m -pix_fmt yuv420p
    run -0 "$CAMSIEVE" "${SMALL[@]}" - < <(cat clip.y4m)
    [[ $output == *'5 frames of 64x48'*'| capture '*'| filtering '*'The bottleneck is '* ]]
}

@test "display is timed given --view, and says why where there is none" {
    make_clip picture.png -frames:v 1
    bench "${SMALL[@]}" picture.png --view grid
    holds '.breakdown.steps[3] | .name == "display" and .frame_ms == null and
        (.skipped | contains("display"))'
    start_display
    bench "${SMALL[@]}" picture.png --view windows
    holds '.breakdown.steps[3] | .frame_ms > 0 and .skipped == null'
}

@test "a missing input, an output and a full disk each get one message" {
    run -1 --separate-stderr "$CAMSIEVE" "${SMALL[@]}" missing.mkv
    [[ -z $output && $stderr == 'camsieve: '*missing.mkv* ]]
    run -2 "$CAMSIEVE" "${SMALL[@]}" -o result.png
    [[ $output == 'camsieve: --bench writes no '* && ! -e result.png ]]
    ln -s /dev/full report.json
    run -1 bench "${SMALL[@]}"
    [[ $output == 'camsieve: standard output: cannot write: No space left on device' ]]
}

@test "the chart has a bar for each measured row, and text stays text" {
    bench --bench -s 33x17 --threads 1
    jq '.host.cpu = "<A & B>"' report.json >odd.json
    run -0 "$BATS_TEST_DIRNAME/../bench/chart" odd.json
    [[ $output == '<svg '*'&lt;A &amp; B&gt;'*'CPU, 1 thread'*'</svg>' ]]
    [[ $(grep -c '^<rect x=' <<<"$output") == 1 ]]
    run -1 "$BATS_TEST_DIRNAME/../bench/chart" odd.json 640x480
}

@test "a chain that has nothing to do on the frames says so" {
    run -0 "$CAMSIEVE" "${SMALL[@]}" -f hue
    [[ $output == *'hue=60 leaves these frames as they are'* ]]
}
