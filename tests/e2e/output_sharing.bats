#!/usr/bin/env bats
# Two runs and one file; and a file that is deleted or replaced while it is written.

load common
load outputs
load display

BUSY='another run is writing that file'

setup_file() {
    make_clip "$BATS_FILE_TMPDIR"/in.y4m 5
}

setup() {
    common_setup
    cp "$BATS_FILE_TMPDIR"/in.y4m .
}

teardown() {
    end_sieve
    stop_display
}

# record FILE [ARGUMENT]...: start a live run, and wait until FILE has a frame.
record() {
    start_sieve --demo -s 64x48 -o "$@"
    wait_until holds_frames "$1" 1
}

# stop_with STATUS
stop_with() {
    kill -TERM "$SIEVE_PID"
    sieve_exits_with "$1"
}

# grows FILE: more frames come.
grows() {
    wait_until holds_frames "$1" $(($(frame_count "$1") + 10))
}

@test "a recording in progress is refused, with or without -y, and stays whole" {
    record a.mkv -o a.mp4 -o a.y4m --stats stats.json
    wait_until holds_frames a.mp4 1
    for file in a.mkv a.mp4 a.y4m; do
        refuses 1 "$file*$BUSY" in.y4m -y -o new.y4m -o $file
        refuses 1 "$file*$BUSY" in.y4m -o $file
    done
    [[ ! -e new.y4m ]]
    stop_with 0
    plays_cleanly a.mp4
    jq -e "[.streams[].frames] == [$(frame_count a.mkv), $(frame_count a.mp4), $(frame_count a.y4m)]" \
        stats.json
}

@test "it is refused under any name, and to a picture or --stats too" {
    record a.mkv
    ln a.mkv hard.mp4
    mv a.mkv moved.mkv
    ln -s moved.mkv soft.png
    for name in hard.mp4 soft.png moved.mkv; do
        refuses 1 "$name*$BUSY" in.y4m -y -o $name
    done
    refuses 1 "$BUSY" in.y4m -y --headless --stats moved.mkv
    stop_with 0
    plays_cleanly moved.mkv
}

@test "a picture and --stats are a run's from its start, though it writes them at its end" {
    mkdir other
    ln -s ../last.png other/link.png
    echo old >stats.json
    record a.y4m -y -o last.png --stats stats.json
    refuses 1 "last.png*$BUSY" in.y4m -o last.png
    refuses 1 "link.png*$BUSY" in.y4m -y -o other/link.png
    refuses 1 "stats.json*$BUSY" in.y4m -y --headless --stats "$PWD/stats.json"
    sieve in.y4m -o other/last.png -o first.png
    [[ ! -e last.png ]]
    stop_with 0
    plays_cleanly last.png
}

@test "a recording that a key began is refused" {
    start_display
    start_app --demo -s 64x48 --view single --save-dir takes
    has_take() { take=$(compgen -G 'takes/*.mp4') && holds_frames "$take" 1; }
    xdotool key r
    wait_until has_take
    refuses 1 "$BUSY" in.y4m -y -o "$take"
    rm "$take"
    wait_until grep -q 'deleted or replaced' app.log
    xdotool key q
    app_exits_with 1
    run -1 grep saved app.log
}

@test "a recording on standard output is refused, and one that was killed blocks nothing" {
    exec 6>a.y4m
    start_sieve --demo -s 64x48 -o - -o a.mkv -o a.png >&6
    wait_until holds_frames a.y4m 1
    wait_until holds_frames a.mkv 1
    refuses 1 "$BUSY" in.y4m -y -o a.y4m
    kill -KILL "$SIEVE_PID"
    sieve_exits_with 137
    sieve in.y4m -y -o a.y4m -o a.mkv -o a.png
    [[ $(frame_count a.y4m) == 5 && $(frame_count a.mkv) == 5 ]]
}

@test "of runs that start together, exactly one writes" {
    mkfifo feed
    exec 5<>feed
    for run in 1 2 3 4; do
        { sieve - -y -o a.y4m <feed 2>$run.err && echo 0 || echo $?; } >>statuses 3>&- 5>&- &
    done
    have_ended() { (($(wc -l <statuses) == $1)); }
    wait_until have_ended 3
    cat in.y4m >&5
    exec 5>&-
    wait_until have_ended 4
    [[ $(xargs <statuses) == '1 1 1 0' && $(cat ./?.err | grep -c "$BUSY") == 3 ]]
    [[ $(frame_count a.y4m) == 5 ]]
}

@test "a run that began first does not take a file that has become another's" {
    mkfifo feed
    { sieve feed -y -o late.y4m -o late.png 2>late.err && echo 0 || echo $?; } >status 3>&- &
    exec 5>feed # waits for the run to open its input, which follows its checks
    record a.mkv
    ln a.mkv late.y4m
    ln -s a.mkv late.png
    cat in.y4m >&5
    exec 5>&-
    wait_until test -s status
    [[ $(<status) == 1 && $(grep -c "$BUSY" late.err) == 2 ]]
    stop_with 0
    plays_cleanly a.mkv
    [[ $(probe a.mkv stream=codec_name) != png ]]
}

@test "a deleted or replaced recording is reported while the other outputs go on" {
    record kept.y4m -o deleted.mkv -o replaced.mp4 -o overwritten.mp4 -o emptied.y4m
    for file in deleted.mkv replaced.mp4 overwritten.mp4 emptied.y4m; do
        wait_until holds_frames $file 1
    done
    rm deleted.mkv
    echo new >new && mv new replaced.mp4
    echo new >overwritten.mp4
    : >emptied.y4m
    for text in {deleted.mkv,replaced.mp4}'.*deleted or replaced' \
        {overwritten.mp4,emptied.y4m}'.*has overwritten it'; do
        wait_until grep -q "$text" sieve.log
    done
    grows kept.y4m
    stop_with 1
    [[ $(<replaced.mp4) == new && ! -e deleted.mkv && $(grep -c 'is lost' sieve.log) == 4 ]]
}

@test "a run whose only output is deleted ends" {
    record a.mp4
    rm a.mp4
    sieve_exits_with 1
    [[ $(<sieve.log) == *'a.mp4: cannot write: it has been deleted'* ]]
}

@test "a file that is deleted after its last frame is reported" {
    mkfifo feed
    exec 5<>feed
    start_sieve - -o a.y4m <feed
    cat in.y4m >&5
    wait_until holds_frames a.y4m 5
    rm a.y4m
    exec 5>&-
    sieve_exits_with 1
    grep -q deleted sieve.log
}

@test "a renamed recording goes on, and its old name is free" {
    record a.mkv
    mv a.mkv b.mkv
    sieve in.y4m -o a.mkv
    grows b.mkv
    stop_with 0
    plays_cleanly b.mkv
    [[ $(<sieve.log) != *a.mkv* && $(frame_count a.mkv) == 5 ]]
}
