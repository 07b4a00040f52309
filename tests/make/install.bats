#!/usr/bin/env bats
# make install, on the pretend machine: it builds first, and keeps what an earlier make chose.
# shellcheck disable=SC2030,SC2031 # world_make reads ENVIRONMENT, which each test starts afresh

load world

@test "it builds first" {
    run -0 world_make install DESTDIR=stage
    called 'main\.c$'
    [[ -x stage/usr/local/bin/camsieve ]]
}

@test "without the PATH that led to nvcc, as under sudo, it still installs the CUDA build" {
    install_nvcc 'home/bin' 13.0
    ENVIRONMENT=("PATH=$WORLD/bin:$WORLD/home/bin")
    run -0 world_make
    called 'kernel\.cu'
    ENVIRONMENT=()
    run -0 world_make install DESTDIR=stage
    never_called ' -o |^ar '
    [[ $output == *"Installed camsieve"*"with CUDA 13.0." ]]
}

@test "the last build's variables hold until others are given" {
    install_nvcc bin 13.0
    run -0 world_make CUDA=0 CC=clang CPPFLAGS="-DNAME='\"a\\b,  c\"'"
    run -0 world_make install DESTDIR=stage
    never_called ' -o |^ar '
    run -0 world_make install DESTDIR=stage CUDA=1
    called 'kernel\.cu'
    called '^clang .*backend\.c'
}

@test "a tilde that the shell has left in PREFIX is the home folder" {
    ENVIRONMENT+=("HOME=$WORLD/home")
    run -0 world_make install 'PREFIX=~/.local'
    [[ -x $WORLD/home/.local/bin/camsieve ]]
}
