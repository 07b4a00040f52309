#!/usr/bin/env bats
# The whole program when CUDA calls fail, with the pretend runtime. Every result is black, so these
# say nothing about pixels or a real GPU.
# shellcheck disable=SC2154 # sweep.bash sets exit_status for the judges

load ../e2e/common
load sweep

export SWEEP=${CAMSIEVE%/*}/tests/faults/sweep

setup() {
    common_setup
    need_pretend_gpu
    ffmpeg -v error -f lavfi -i testsrc=64x48 -frames:v 2 -pix_fmt yuv420p in.y4m
    "$CAMSIEVE" -b cpu in.y4m -o cpu.y4m
}

judge_auto() {
    ((exit_status == 0)) || echo "it did not go on"
    if says 'filtering on the CPU: .*(CUDA|GPU memory)'; then
        [[ $(wc -l <err) == 1 ]] || echo "falling back is not one line"
        cmp <(tail -c 3072 out.y4m) <(tail -c 3072 ../../cpu.y4m)
        grep -q '"backend": "cpu"' stats.json || echo "it did not end on the CPU"
        if says 'CUDA failed while'; then touch ../fell-back-in-a-run; else touch ../fell-back; fi
    else
        judge_cuda
    fi
}

judge_cuda() {
    if ((exit_status == 0)); then
        grep -q '"backend": "cuda"' stats.json || echo "it did not stay on CUDA"
    else
        says '(CUDA|GPU memory).*-b cpu' || echo "the cause or the cure is not named"
        if says 'cannot use CUDA'; then touch ../refused; fi
    fi
}

@test "with a pretend GPU, -b auto falls back in one line wherever CUDA fails" {
    sweep judge_auto -c -- ../../in.y4m -o out.y4m --stats stats.json
    [[ -e runs/fell-back && -e runs/fell-back-in-a-run && ! -e runs/refused ]]
}

@test "with a pretend GPU, -b cuda exits 1 and never falls back" {
    sweep judge_cuda -c -l -- -b cuda ../../in.y4m -o out.y4m --stats stats.json
    [[ -e runs/refused ]]
}

judge_recording() {
    local file frames
    ((exit_status == 1)) && says 'CUDA failed while' || echo "the failure is not reported"
    frames=$(jq .frames_out stats.json)
    ((frames > 10 && frames < 200)) || echo "it did not fail in mid-run"
    for file in out.mkv out.mp4 out.y4m; do
        [[ $(ffprobe -v warning -count_frames -show_entries stream=nb_read_frames -of csv=p=0 \
            "$file" 2>&1) == "$frames" ]] || echo "$file does not play its $frames frames"
    done
}

@test "with a pretend GPU that is lost in mid-run, -b cuda finishes every output" {
    sweep judge_recording -c -l -n 400 -- -b cuda --loop -n 200 ../../in.y4m --stats stats.json \
        -o out.mkv -o out.mp4 -o out.y4m
}
