#!/usr/bin/env bats
# make lint's check of the direction of includes, on a tiny tree.

load world

# includes FILE TEXT: make the file, with that include, and check it as make lint does.
includes() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    world_make lint-layers FILES="$1"
}

headers() {
    local path
    for path; do
        mkdir -p "${path%/*}" && touch "$path"
    done
}

@test "an include may reach its own folder, an earlier one, include/ and the system" {
    headers app/{base/clock,source/source,source/file/demux}.h gpu/ops/image.h
    includes app/source/file/file.c '"source/file/demux.h"'
    includes app/source/file/file.c '"source/source.h"'
    includes app/source/file/file.c '"base/clock.h"'
    includes app/main.c '"source/file/demux.h"'
    includes app/main.c '"camsieve.h"'
    includes gpu/cuda/box.cu '"ops/image.h"'
    includes gpu/cuda/box.cu '<stdio.h>'
}

@test "a later folder, a neighbour, and an interface's own drivers are refused" {
    headers app/{ui/ui,source/source,source/file/demux,run}.h gpu/cuda/backend.h
    run -2 includes app/base/clock.h '"ui/ui.h"'
    [[ $output == *'app/base/clock.h:1: app/base may not include app/ui;'* ]]
    run -2 includes app/base/clock.h '<ui/ui.h>'
    run -2 includes app/cli/help.c '"run.h"'
    run -2 includes app/sink/file/video.c '"source/source.h"'
    run -2 includes app/source/source.h '"source/file/demux.h"'
    run -2 includes app/source/camera/camera.c '"source/file/demux.h"'
    run -2 includes gpu/cpu/backend.c '"cuda/backend.h"'
}

@test "no path gets round the order, and a new folder must join it" {
    headers app/{ui/ui,base/clock}.h gpu/ops/image.h
    run -2 includes app/base/wait.c '"../ui/ui.h"'
    run -2 includes app/main.c '"../gpu/ops/image.h"'
    run -2 includes app/main.c '"ops/image.h"'
    run -2 includes app/extra/new.c '"base/clock.h"'
    [[ $output == *'need a place in the order'* ]]
}
