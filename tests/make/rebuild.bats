#!/usr/bin/env bats
# A change of settings rebuilds, and nothing else does.

load world

@test "a second make does nothing" {
    install_nvcc bin 13.0
    run -0 world_make CPPFLAGS="-DNAME='\"a\\b,  c\"'"
    run -0 world_make --question CPPFLAGS="-DNAME='\"a\\b,  c\"'"
}

@test "other flags or another compiler rebuild" {
    for setting in CFLAGS=-O1 CC=clang WERROR=1 SANITIZE=thread; do
        run -0 world_make
        run -0 world_make "$setting"
        called 'main\.c$'
        called 'engine\.c$'
    done
}

@test "a new version of the same compiler rebuilds" {
    run -0 world_make
    echo 2.0 >"$WORLD/version"
    run -0 world_make
    called 'engine\.c$'
}

@test "switching CUDA on and off relinks with the right back end" {
    install_nvcc bin 13.0
    for _ in 1 2; do
        run -0 world_make
        called '^ar .*kernel\.cu\.o'
        called '^cc .*build/camsieve .*cudart'
        run -0 world_make CUDA=0
        called '^ar .*absent\.c\.o'
        called '^cc .*-o build/camsieve'
        never_called 'kernel\.cu|main\.c$'
    done
}

@test "a deleted source leaves the library" {
    touch gpu/extra.c
    run -0 world_make
    rm gpu/extra.c
    run -0 world_make
    called '^ar '
    never_called 'extra'
}

@test "sources and tests are found however deep their folders lie" {
    install_nvcc bin 13.0
    mkdir -p app/a/b/c gpu/cuda/a/b tests/app/a/b/c tests/gpu/a/b
    touch app/a/b/c/deep.c gpu/cuda/a/b/deep.{c,cu}
    touch tests/app/a/b/c/test_deep.c tests/gpu/a/b/test_deep.c
    printf '#!/bin/sh\necho "ran $*"\n' >tests/run
    run -0 world_make test
    called '^cc .*-o build/app/a/b/c/deep.c.o'
    called '^ar .* build/gpu/cuda/a/b/deep.c.o'
    called '^ar .* build/gpu/cuda/a/b/deep.cu.o'
    [[ $output == *'ran build/tests/app/a/b/c/test_deep build/tests/gpu/a/b/test_deep'* ]]
}
