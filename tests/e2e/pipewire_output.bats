#!/usr/bin/env bats
# -o pipewire, on a real server and read by GStreamer.

load common
load outputs
load pipewire
load pipewire_camera

quarters() {
    "$BATS_TEST_DIRNAME/quarters.py" "$@"
}

setup_file() {
    need_programs python3
    cd "$BATS_FILE_TMPDIR" || return
    quarters card 64 48
    quarters black 64 48 black black black black
}

setup() {
    common_setup
    export XDG_RUNTIME_DIR=$PWD
    cp "$BATS_FILE_TMPDIR"/{card,black}.* .
    prepare_pipewire
}

teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || tail ./*.log
    stop_readers
    stop_cameras
    kill_and_reap ${OTHER_PID:+"$OTHER_PID"}
    end_sieve
    end_pipewire
}

publish() {
    start_sieve "$@" --headless -o pipewire
    wait_until has_node camsieve
}

# reads FRAME_FILE [NODE]: a new reader gets that frame, in the format that its name ends in. The
# reader goes on, into `got`.
reads() {
    rm -f got
    start_reader got "${1##*.}" "${2:-}"
    wait_until ends_with got "$1"
}

hang_up() {
    stop_readers
    wait_until has_node camsieve 'idle|suspended'
}

# goes_on FILE FRAME_FILE: more frames come than a pipe and the buffers hold, and end in that one.
goes_on() {
    wait_until has_frames "$1" "$2" $(($(size_of "$1") / $(size_of "$2") + 32))
    wait_until ends_with "$1" "$2"
}

said_times() {
    (($(grep -cF -- "$2" sieve.log) == $1))
}

ctl() {
    "$(dirname "$CAMSIEVE")/camsievectl" "$@"
}

readers_are() {
    [[ $(ctl get readers) == "$1" ]]
}

# Whether the memory that camsieve shares holds a run of the card's red, as YUY2.
holds_red() {
    LC_ALL=C grep -qaP '(\x5a\x69\x5a\xda){8}' "$1"
}

lacks_red() {
    [[ -s $1 ]] && ! holds_red "$1"
}

# Keep the buffers' memory open, as the file $BUFFERS.
hold_buffers() {
    local file fd
    for file in /proc/"$SIEVE_PID"/fd/*; do
        if [[ $(readlink "$file") == /memfd:* ]] && holds_red "$file"; then
            exec {fd}<"$file"
            BUFFERS=/proc/$BASHPID/fd/$fd
            return
        fi
    done
    return 1
}

@test "the camera is listed as one, and each reader in turn gets the picture in its own format" {
    start_pipewire
    publish card.png -f none
    pipewire_has '.info.props | [."node.description", ."media.class", ."media.role",
        (."camsieve.output" | tostring)] == ["camsieve", "Video/Source", "Camera", "true"]'
    for format in YUY2 NV12 I420 YUY2; do
        reads card.$format
        wait_until has_frames got card.$format 5
        cmp -n "$(size_of card.$format)" got card.$format
        hang_up
    done
    kill -INT "$SIEVE_PID"
    sieve_exits_with 0
    [[ $(<sieve.log) == 'camsieve: virtual camera: PipeWire, "camsieve", 64x48' ]]
}

@test "a second reader shares the first one's format, and one that wants another disturbs nobody" {
    start_pipewire
    publish card.png -f none
    reads card.NV12
    start_reader second NV12
    wait_until ends_with second card.NV12
    start_reader third YUY2
    run ! wait "$READER_PID"
    [[ ! -s third ]]
    goes_on got card.NV12
    said_times 1 camsieve:
}

@test "an odd side gets a black row or column, and no format is offered that readers would skew" {
    start_pipewire
    quarters odd 61 47 white white white white
    python3 -c 'import sys
row = b"\xeb\x80" * 61 + b"\x10\x80"
sys.stdout.buffer.write(row * 47 + b"\x10\x80" * 62)' >padded.YUY2
    publish odd.png -f none
    reads padded.YUY2
    pipewire_has '[.info.params.EnumFormat[]? | [.format, .size.width, .size.height]] ==
        [["YUY2", 62, 48]]'
}

@test "a result of another shape is fitted between bars, and hiding reaches the reader" {
    start_pipewire
    quarters white 64 48 white white white white
    python3 -c 'import sys
bar = b"\x10\x80" * 14
sys.stdout.buffer.write((bar + b"\xeb\x80" * 36 + bar) * 48)' >upright.YUY2
    publish white.png -f none
    readers_are off
    reads white.YUY2
    readers_are on
    ctl set chain rotate=90
    wait_until ends_with got upright.YUY2
    ctl set black on
    wait_until ends_with got black.YUY2
    ctl set black off
    wait_until ends_with got upright.YUY2
    hang_up
    wait_until readers_are off
}

@test "at the end readers get black, and nothing is left in the buffers" {
    start_pipewire
    publish card.png -f none
    reads card.YUY2
    hold_buffers
    kill -TERM "$SIEVE_PID"
    sieve_exits_with 0
    wait_until ends_with got black.YUY2
    lacks_red "$BUFFERS"
}

@test "on demand the real camera is on only in a call, and no call sees anything of the last" {
    start_pipewire
    quarters red 64 48 red red red red
    plug_camera -i red.YUY2 front YUY2:64x48@30
    publish --capture pipewire front -f none --on-demand
    was_never_on front
    for pause in short long; do
        reads red.YUY2
        hold_buffers
        kill -USR1 "$CAMERA_PID" # silent, so that any red is old
        goes_on got red.YUY2
        hang_up
        wait_until lacks_red "$BUFFERS"
        [[ $pause == short ]] || wait_until lamp_is front off
        reads black.YUY2
        wait_until has_frames got black.YUY2 10
        lacks_red got
        kill -USR1 "$CAMERA_PID"
        wait_until ends_with got red.YUY2
        hang_up
    done
}

@test "on demand a missing server is waited for" {
    start_sieve --capture pipewire front -f none -s 64x48 --headless --on-demand -o pipewire
    wait_until said_times 1 'the virtual camera is waiting: no PipeWire server is running'
    start_pipewire
    wait_until has_node camsieve
    reads black.YUY2
}

@test "while nobody reads, frames do not wake the connection's thread" {
    wakeups() {
        local name
        name=$(grep -lx pipewire /proc/"$SIEVE_PID"/task/*/comm)
        awk '/^voluntary/ { print $2 }' "${name%comm}status"
    }
    start_pipewire
    publish --demo -s 64x48 --fps 120 -f none -o copy.y4m
    before=$(wakeups)
    wait_until has_frames copy.y4m card.I420 $(($(size_of copy.y4m) / $(size_of card.I420) + 100))
    ((before > 0 && $(wakeups) - before < 20))
}

@test "the switch makes and ends the camera any number of times, and keeps nothing open" {
    descriptors() {
        find /proc/"$SIEVE_PID"/fd -mindepth 1 | wc -l
    }
    has_descriptors() {
        (($(descriptors) <= $1))
    }
    [[ ! -d /sys/module/v4l2loopback ]] || skip "the switch would take this machine's loopback device"
    start_pipewire
    start_sieve --demo -s 64x48 -f threshold=255 --headless
    ctl --wait get virtual
    before=$(descriptors)
    for _ in 1 2 3; do
        ctl set virtual on
        wait_until has_node camsieve
        reads black.YUY2
        ctl set virtual off
        wait_until has_descriptors "$before"
        stop_readers
    done
    # Ended while the server is still setting it up.
    for _ in {1..40}; do
        ctl set virtual on
        ctl set virtual off
    done
    wait_until has_descriptors "$before"
}

@test "a second run's camera has a name of its own, and both come back after the server" {
    start_pipewire
    publish card.png -f none
    "$CAMSIEVE" -b cpu black.png -f none --headless -o PipeWire 2>other.log 3>&- &
    OTHER_PID=$!
    wait_until has_node camsieve-2
    reads card.YUY2

    stop_pipewire
    stop_readers
    wait_until said_times 1 'the virtual camera is waiting: no PipeWire server is running'
    start_pipewire
    wait_until has_node camsieve
    wait_until has_node camsieve-2
    reads card.NV12
    stop_readers
    reads black.YUY2 camsieve-2
    said_times 1 'the virtual camera is back'
    said_times 3 camsieve:
}

@test "the camera outlasts WirePlumber, and returns when its node is destroyed" {
    start_pipewire
    publish card.png -f none
    reads card.YUY2
    stop_wireplumber
    stop_readers
    start_wireplumber
    reads card.YUY2
    said_times 1 camsieve:

    pw-cli destroy camsieve
    wait_until said_times 1 'the virtual camera is back'
    stop_readers
    reads card.YUY2
}

@test "no server is an error with a cure, and makes no file" {
    refuses 1 'pipewire: cannot make a virtual camera: no PipeWire server is running; start one' \
        card.png -o pipewire -o also.png
    [[ ! -e pipewire && ! -e also.png ]]
}

@test "a server that hangs holds up neither the frames nor the end" {
    start_pipewire
    publish --demo -s 64x48 -f none -o copy.y4m
    start_reader got YUY2
    wait_until has_frames got card.YUY2 1
    kill -STOP "$PIPEWIRE_PID"
    wait_until has_frames copy.y4m card.I420 $(($(size_of copy.y4m) / $(size_of card.I420) + 20))
    kill -TERM "$SIEVE_PID"
    sieve_exits_with 0

    start_sieve card.png -f none -o pipewire
    wait_until said_times 1 'the PipeWire server does not answer'
    kill -CONT "$PIPEWIRE_PID"
    wait_until said_times 1 'virtual camera: PipeWire'
}

@test "a reader that is stopped, or keeps every buffer, holds up no other reader" {
    start_pipewire
    publish card.png -f none
    reads card.YUY2
    start_reader stopped YUY2
    wait_until ends_with stopped card.YUY2
    kill -STOP "$READER_PID"
    goes_on got card.YUY2
    kill_and_reap "$READER_PID"

    mkfifo unread
    exec 7<>unread
    start_reader unread YUY2
    wait_until read -t 0 -u 7
    goes_on got card.YUY2
    kill -TERM "$SIEVE_PID"
    sieve_exits_with 0
    wait_until ends_with got black.YUY2
}
