# The soak run fails, and says why, when the program has a fault. Only `make test-soak` runs this.

load ../e2e/common

setup() {
    common_setup
    SOAK=$(dirname "$CAMSIEVE")/tests/soak
}

# soak_with SABOTAGE: the shortest run.
soak_with() {
    cat >sabotaged <<'SCRIPT'
#!/usr/bin/env bash
LD_PRELOAD=$PRELOAD exec "$REAL" "$@"
SCRIPT
    chmod +x sabotaged
    SABOTAGE=$1 PRELOAD=$SOAK/sabotage.so REAL=$CAMSIEVE \
        run "$BATS_TEST_DIRNAME/with-xvfb" "$SOAK/soak" sabotaged run 0 1 320x180
}

# fails_with PATTERN
fails_with() {
    ((status == 1))
    [[ ${lines[-1]} == 'soak: FAILED with seed 1' ]]
    grep -q -- "$1" <<<"$output"
}

@test "leaks of memory, mappings, descriptors, threads and windows" {
    soak_with leak
    local resource
    for resource in resident mappings descriptors threads 'X windows'; do
        fails_with "^$resource .* GROWS$"
    done
    [[ $output != *FAULT* ]]
}

@test "a crash" {
    soak_with crash
    fails_with '^FAULT: the program died: Killed$'
}

@test "an exit status that is not 0" {
    soak_with status
    fails_with '^FAULT: the program ended with exit status 3$'
}

@test "frames that stop" {
    soak_with freeze
    fails_with '^FAULT: waited 60 s for frames to flow$'
}

@test "keys that are not heard" {
    soak_with deaf
    fails_with '^FAULT: waited 60 s for \(every key\|a file\)'
}

@test "statistics that do not add up" {
    soak_with miscount
    fails_with '^FAULT: stats.json: frames_in is not frames_out plus dropped$'
}

@test "a recording that is cut short" {
    soak_with cut
    fails_with '^FAULT: saved/.*\.mp4: '
}

@test "a snapshot that is damaged" {
    soak_with scribble
    fails_with '^FAULT: saved/.*\.png: '
}

@test "a snapshot that is announced, but is not there" {
    soak_with lose
    fails_with '^FAULT: saved/.*\.png: No such file'
}

@test "a file that is not announced" {
    soak_with stray
    fails_with '^FAULT: saved holds a file that was not announced$'
}
