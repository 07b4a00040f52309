#!/usr/bin/env bats
# What scripts and settings files written for a release rely on. See docs/compatibility.md.

load ../e2e/common
load ../e2e/outputs
load compat

setup_file() {
    make_clip "$BATS_FILE_TMPDIR"/clip.y4m 3
}

setup() {
    common_setup
    cp "$BATS_FILE_TMPDIR"/clip.y4m .
}

@test "each released command line gives its exit status" {
    echo 'not a video' >text.mp4
    head -c -100 clip.y4m >cut.y4m
    : >old.png
    local words
    while read -ra words; do
        run "$CAMSIEVE" "${words[@]:1}" <clip.y4m
        echo "${words[*]:1}: status $status"
        ((status == words[0]))
    done < <(records commands)
    [[ -s old.png && -s a.mp4 ]]
}

@test "every option is on record" {
    local option
    "$CAMSIEVE" --help | sed -nE 's/^  (-., | {4})(--[a-z-]+).*/\2/p' >options
    [[ -s options ]]
    while read -r option; do
        records commands | grep -qwe "$option" || { echo "add $option to commands" && false; }
    done <options
}

@test "the statistics and the benchmark keep their fields" {
    sieve clip.y4m -o out.y4m --stats stats.json
    keeps_fields stats stats.json
    "$CAMSIEVE" --bench --json -s 33x17 --threads 1 clip.y4m >bench.json
    keeps_fields bench bench.json
}

@test "the lists keep their fields" {
    for list in filters presets devices; do
        sieve "--list-$list" --json >list.json
        keeps_fields "$list" list.json
    done
    "$TOOLS/../compat/gpus" >list.json
    keeps_fields gpus list.json
}

@test "a field that is renamed, retyped or never seen is noticed, and a new one is not" {
    sieve clip.y4m -o out.y4m --stats stats.json
    for change in 'del(.capture)' '.latency_ms.p99 = "1"' '.streams += [{}]' '.streams = []'; do
        jq "$change" stats.json >changed.json
        run -1 keeps_fields stats changed.json
        [[ $output == "stats: "*"is missing"* ]]
    done
    jq '.streams[0].new = 1' stats.json >changed.json
    keeps_fields stats changed.json
}

@test "the presets keep their names and keys" {
    sieve --list-presets --json | jq -r '.[:9] | map(.key + .name) | join(" ")' >presets
    [[ $(<presets) == '1edges 2studio 3golden 4noir 5comic 6pencil 7glow 8thermal 9privacy' ]]
    sieve --list-presets --json | jq -e '.[9] | .name == "call" and .key == null'
}

@test "a saved config.ini opens whole, and stays as it is" {
    local folder=$XDG_CONFIG_HOME/camsieve
    mkdir -p "$folder/takes" Pictures
    cp "$RELEASED"/{config.ini,film.cube} "$folder"
    HOME=$PWD "$CAMSIEVE"
    [[ $(probe "$folder/takes/last.png" stream=width,height) == 64,36 ]]
    [[ $(head -n 1 "$folder/takes/a; b.y4m") == *' F30000:1001 '* ]]
    jq -e '.backend == "cpu" and .frames_out == 3 and
        .chain == "mirror,zoom=1.2,gamma=1.15,smooth=24"' "$folder/takes/stats.json"

    "$CAMSIEVE" --list-presets >presets.json
    jq -e 'map(.name)[-7:] == ["meeting", "call", "blue-room", "film", "blur", "denoise", "portrait"]' \
        presets.json
    HOME=$PWD "$CAMSIEVE" -f blur
    jq -e '.chain == "gauss=8"' "$folder/takes/stats.json"
    cmp "$RELEASED/config.ini" "$folder/config.ini"
}
