#!/usr/bin/env bats
# docs/gallery.md stays in step with the filters, the presets and the measured costs.

CAMSIEVE=${CAMSIEVE:-$BATS_TEST_DIRNAME/../../build/camsieve}
load ../e2e/common

setup() {
    common_setup
    export CAMSIEVE
    DOCS=$BATS_TEST_DIRNAME/../../docs
}

gallery() {
    "$BATS_TEST_DIRNAME/gallery" "$@"
}

@test "the page is what make gallery writes" {
    gallery page "$BATS_TEST_DIRNAME/costs.json" >page.md
    diff "$DOCS/gallery.md" page.md
}

@test "the page's pictures are all there, none is left over, and they are small" {
    grep -oE 'images/gallery/[^)]+' "$DOCS/gallery.md" | sort >named
    (cd "$DOCS" && printf '%s\n' images/gallery/*) | sort | diff named -
    (($(cat "$DOCS"/images/gallery/* | wc -c) < 1200000))
}

@test "each picture of the drawn people differs from its input" {
    need_model
    mkdir drawn
    local names name
    names=$(jq -r '.scenes | keys | join("|")' "$BATS_TEST_DIRNAME/examples.json")
    gallery pictures drawn "^($names)$"
    for name in ${names//|/ }; do
        ffmpeg -v error -i "drawn/$name.jpg" -f rawvideo -pix_fmt gray - | split -b $((384 * 216)) - half
        run -1 "$TOOLS/compare" halfaa halfab 255 0.8
        [[ $output == *'largest difference'* ]]
    done
}

@test "costs come from steady, verified results, each back end's from its own report" {
    jq -n '{host: {cpu: "Some CPU"}, gpus: [{name: "Some GPU"}], results: [
        {name: "box", frame_ms: {p50: 2.345}},
        {name: "box", frame_ms: {p50: 1}, threads: 2},
        {name: "box", frame_ms: {p50: 9}, backend: "ffmpeg"},
        {name: "box", frame_ms: {p50: 0.2}, backend: "cuda", kernel: "fast"},
        {name: "box", frame_ms: {p50: 0.1}, backend: "cuda", kernel: "bus-limit"},
        {name: "box", frame_ms: {p50: 12.34}, kind: "worst", chain: "box=255"},
        {name: "flip", frame_ms: {p50: 3}, spread_pct: 34},
        {name: "hue", frame_ms: {p50: 3}, verified: false}]
        | map({kind: "default", chain: .name, backend: "cpu", threads: 1, width: 1920, height: 1080,
               spread_pct: 1, verified: true} + .)}' >report.json
    echo '{}' >costs.json
    gallery costs costs.json report.json ''
    gallery page costs.json >page.md
    grep -F '[box]' page.md | grep 'CUDA: not measured<br>CPU: 2.35 ms.*box=255.*CPU: 12.3 ms'
    grep -F '[flip]' page.md | grep -F 'CPU: not measured | The same |'
    grep -F '[hue]' page.md | grep -F 'CPU: not measured'

    gallery costs costs.json '' report.json
    gallery page costs.json >page.md
    grep -F '[box]' page.md | grep -F 'CUDA: 200 µs<br>CPU: 2.35 ms'
    grep -qx -- '- GPU: Some GPU' page.md

    cp costs.json before.json
    echo '{"results": []}' >empty.json
    run ! gallery costs costs.json '' empty.json
    cmp before.json costs.json
}
