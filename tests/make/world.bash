# A pretend Debian machine for trying the Makefile: a tiny project with the real build rules, and a
# PATH of mocks and basic utilities alone, so that the real apt-get, pip and sudo are out of reach.

bats_require_minimum_version 1.5.0

setup() {
    local root=$BATS_TEST_DIRNAME/../.. name
    WORLD=$BATS_TEST_TMPDIR/world
    mkdir -p "$WORLD"/{bin,lacks} "$BATS_TEST_TMPDIR"/project/{app/opencv/modules,app/remote,gpu/cuda,tests}
    cd "$BATS_TEST_TMPDIR/project" || return
    cp -r "$root/Makefile" "$root"/{.make,assets,include,README.md,LICENSE} .
    cp "$root/tests/tests.mk" tests
    touch app/main.c app/remote/address.c app/opencv/modules/highgui.cpp gpu/engine.c gpu/cuda/{absent.c,backend.c,kernel.cu}
    printf '#!/bin/sh\necho "the tests ran"\n' >tests/run
    chmod +x tests/run

    cp "$BATS_TEST_DIRNAME/mock" "$WORLD"
    for name in cc g++ clang getconf ar objcopy pkg-config apt-get dpkg sudo id \
        $(awk '$1 == "test" && $3 == "program" { print $4 }' .make/packages); do
        ln -s "$WORLD/mock" "$WORLD/bin/$name"
    done
    for name in awk bash cat chmod cksum cmp cp dirname env find grep head install ln make mkdir \
        mktemp mv nproc realpath rm rmdir sed sha256sum sleep sort touch tr uname; do
        ln -s "$(type -P "$name")" "$WORLD/bin"
    done
    echo 0 >"$WORLD/uid"
    echo 1.0 >"$WORLD/version"
    echo 2.36 >"$WORLD/glibc"
    ENVIRONMENT=()
}

# lack THING PACKAGE: the program or pkg-config module is absent until the package is installed.
lack() {
    rm -f "$WORLD/bin/$1"
    echo "${2:-}" >"$WORLD/lacks/$1"
}

# install_nvcc FOLDER VERSION, where FOLDER is relative to the world.
install_nvcc() {
    mkdir -p "$WORLD/$1"
    ln -sf "$WORLD/mock" "$WORLD/$1/nvcc"
    echo "$2" >"$WORLD/$1/nvcc.version"
}

# Runs make in the world, with an empty log.
world_make() {
    : >"$WORLD/log"
    env -i WORLD="$WORLD" PATH="$WORLD/bin" CUDA_FOLDERS="$WORLD/usual" "${ENVIRONMENT[@]}" \
        make "$@"
}

called() {
    grep -qE -- "$1" "$WORLD/log" && return
    echo "no call matches '$1' in:" && cat "$WORLD/log"
    return 1
}

never_called() {
    ! grep -E -- "$1" "$WORLD/log"
}
