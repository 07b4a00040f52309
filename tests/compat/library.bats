#!/usr/bin/env bats
# What programs written for a release rely on, held against an installation. compat.mk makes it.

load ../e2e/common
load compat

STRICT=(-Wall -Wextra -Wpedantic -Werror)

setup() {
    common_setup
    unset PKG_CONFIG_PATH
    export PKG_CONFIG_SYSROOT_DIR=$TOOLS/../compat/root
    PREFIX=$PKG_CONFIG_SYSROOT_DIR/opt/camsieve
    export PKG_CONFIG_LIBDIR=$PREFIX/lib/pkgconfig
}

# build shared|static COMPILER ARGUMENT...: makes ./client with the flags that pkg-config gives.
build() {
    local flags
    if [[ $1 == shared ]]; then
        read -ra flags < <(pkg-config --cflags --libs camsieve)
    else
        read -ra flags < <(pkg-config --cflags --libs --static camsieve)
        flags=("${flags[@]/#-lcamsieve/-l:libcamsieve.a}")
    fi
    "${@:2}" "${STRICT[@]}" "${flags[@]}" "-Wl,-rpath,$PREFIX/lib" -o client
    [[ $(readelf -d client | grep -c '\[libcamsieve\.so\.1\]'),$1 == @(1,shared|0,static) ]]
}

@test "the shared library exports the released symbols, under their versions, and no others" {
    nm -D --defined-only "$PREFIX/lib/libcamsieve.so.1" | awk '$2 != "A" { print $3 }' | sort >exported
    records symbols | sort | diff - exported
}

@test "the static library defines the same symbols, and no others" {
    nm -g --defined-only "$PREFIX/lib/libcamsieve.a" | awk 'NF == 3 { print $3 }' | sort >defined
    records symbols | sed 's/@.*//' | sort | diff - defined
}

@test "the installed header keeps its constants, layouts and signatures" {
    [[ $(getconf LONG_BIT) == 64 ]] || skip 'the layouts on record are for 64-bit machines'
    cc -std=c11 "${STRICT[@]}" -I"$PREFIX/include" -c "$RELEASED/abi.c"
    [[ $(ls "$PREFIX/include") == camsieve.h ]]
}

@test "C99 programs that call every function work with either library" {
    for library in static shared; do
        build "$library" cc -std=c99 "$RELEASED/stream_client.c"
        ./client
        mv client stream_client
        build "$library" cc -std=c99 "$RELEASED/client.c"
        run -0 ./client
        [[ $output == "$(pkg-config --modversion camsieve)" ]]
    done
    nm -Du client stream_client | grep -o 'camsieve_.*_1\.0$' | sort -u >called
    records symbols | sed -n '/_1\.0$/s/@@/@/p' | sort | diff - called
}

@test "a C++11 program works with either library" {
    for library in static shared; do
        build "$library" c++ -std=c++11 "$RELEASED/client.cpp"
        run -0 ./client
        [[ $output == '0;30;30;40;15;' ]]
    done
}

@test "released chains keep their meaning, and every filter is on record" {
    local chains
    need_model
    build shared cc "$RELEASED/client.c"
    cp "$RELEASED/film.cube" .
    mapfile -t chains < <(records chains | awk '{ print $1 }')
    ./client "${chains[@]}" >canonical
    records chains | awk '{ print $NF }' | diff - canonical
    grep -oE '^[a-z]+' canonical | grep -vx none | sort -u >on-record
    "$CAMSIEVE" --list-filters --json | jq -r '.[].name' | sort | diff - on-record
}
