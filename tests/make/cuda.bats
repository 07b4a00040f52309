#!/usr/bin/env bats
# Finding nvcc, and what it is asked to build.

load world

@test "without nvcc it builds for the CPU, and says how to get CUDA" {
    run -0 world_make
    [[ $output == *"CPU only: there is no nvcc"*"install CUDA Toolkit 12"* ]]
    [[ $(grep -vc '^  ' <<<"$output") == 1 ]] # and nothing else but the build's steps
    called 'absent\.c'
    never_called 'backend\.c|cudart'
}

@test "an nvcc older than 12 is named and passed over" {
    install_nvcc bin 11.8
    run -0 world_make
    [[ $output == *"CPU only: $WORLD/bin/nvcc is version 11.8"* ]]
    never_called 'kernel\.cu'

    install_nvcc usual/bin 12.0
    run -0 world_make
    [[ $output == *"CUDA 12.0 ($WORLD/usual/bin/nvcc)"* ]]
}

@test "NVCC comes before PATH, PATH before CUDA_HOME, and that before the usual folder" {
    ENVIRONMENT+=("CUDA_HOME=$WORLD/home")
    for folder in usual/bin home/bin bin; do
        install_nvcc "$folder" 13.0
        run -0 world_make
        [[ $output == *"($WORLD/$folder/nvcc)"* ]]
        called 'kernel\.cu'
    done
    run -0 world_make NVCC="$WORLD/home/bin/nvcc"
    [[ $output == *"($WORLD/home/bin/nvcc)"* ]]
}

@test "CUDA=1 never falls back" {
    run -2 world_make CUDA=1
    [[ $output == *"Cannot build with CUDA=1: there is no nvcc"* ]]
    [[ ! -e build/camsieve ]]
}

@test "CUDA=0 leaves nvcc alone" {
    install_nvcc bin 13.0
    run -0 world_make CUDA=0
    [[ $output != *CUDA* ]]
    never_called '^nvcc|cudart'
}

@test "the runtime is linked statically, from the folders that nvcc names" {
    install_nvcc bin 13.0
    run -0 world_make
    called '^cc .*-isystem /kit/inc .*backend\.c'
    called '^cc .*build/camsieve .*-L/kit/lib -lcudart_static'
    never_called 'absent\.c|-L/kit/stubs'
}

codes_built() {
    grep 'kernel\.cu' "$WORLD/log" | grep -o 'code=[a-z_0-9]*' | cut -d= -f2 | xargs
}

@test "it builds for the common cards that this nvcc knows, plus PTX" {
    install_nvcc bin 12.0
    run -0 world_make
    [[ $(codes_built) == "sm_50 sm_61 sm_75 sm_80 sm_90 compute_50" ]]

    install_nvcc bin 13.0
    run -0 world_make
    [[ $(codes_built) == "sm_75 sm_80 sm_90 sm_120 compute_75" ]]

    run -0 world_make CUDA_ARCHS='120 90'
    [[ $(codes_built) == "sm_120 sm_90 compute_90" ]]
}
