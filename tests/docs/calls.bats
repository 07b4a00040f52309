#!/usr/bin/env bats
# The commands that the manual gives for a call send a picture that one would want to be seen in.

load ../e2e/common
load ../e2e/outputs

setup() {
    common_setup
}

@test "each example that feeds a call sends the picture in colour, sharp and the right way round" {
    local root=$BATS_TEST_DIRNAME/../.. line words count=0 likeness
    sieve --demo -s 320x180 -n 1 -f none -o scene.png
    while read -r line; do
        read -ra words <<<"${line/ -o virtual/}"
        sieve scene.png "${words[@]:1}" -y -o sent.png
        likeness=$(ffmpeg -nostdin -v error -i sent.png -i scene.png -lavfi ssim=- -f null - |
            sed 's/.*All:0\.\(..\).*/\1/')
        echo "$line: $likeness"
        ((10#$likeness >= 80))
        count=$((count + 1))
    done < <(grep -ho 'camsieve [^|`#]*-o virtual' "$root/docs/video-calls.md" "$root/README.md")
    ((count >= 3))
}
