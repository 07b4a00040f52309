#!/usr/bin/env bats
# The commands that the manual gives for a call send a picture that one would want to be seen in.

load ../e2e/common
load ../e2e/outputs

setup() {
    common_setup
}

@test "each example that feeds a call sends the person in colour, sharp and the right way round" {
    local root=$BATS_TEST_DIRNAME/../.. line words count=0 likeness
    local face=crop=40:80:220:170,format=gbrp
    need_model
    "$TOOLS/figure" --format pnm far 640x360 | ffmpeg -v error -i - scene.png
    while read -r line; do
        read -ra words <<<"${line% -o *}"
        sieve scene.png "${words[@]:1}" -y -o sent.png
        likeness=$(ffmpeg -nostdin -v error -i sent.png -i scene.png \
            -lavfi "[0]${face}[sent];[1]${face}[scene];[sent][scene]ssim=-" -f null - |
            sed -E 's/.*All:(.)\.(..).*/\1\2/')
        echo "$line: $likeness"
        ((10#$likeness >= 80))
        count=$((count + 1))
    done < <(grep -Eho 'camsieve [^|`#]*-o (virtual|pipewire)' "$root"/{docs/video-calls,README}.md)
    ((count >= 3))
}
