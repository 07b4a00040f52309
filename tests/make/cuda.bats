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

@test "a new glibc does not stop nvcc" {
    install_nvcc bin 13.0
    echo 2.43 >"$WORLD/glibc"
    run -0 world_make
    [[ $output == *"Building with CUDA 13.0"* ]]
    called '^ar .*kernel\.cu\.o'
}

# shellcheck disable=SC2016 # neither make nor a shell may expand it
NVCC_ERROR='host_config.h:143:2: error: #error -- gcc isn'\''t supported, `a` $(b) \c 100%'

break_nvcc() {
    install_nvcc bin 13.0
    printf '%s\n' 'In file included from cuda_runtime.h:82,' "$NVCC_ERROR" >"$WORLD/nvcc.error"
}

@test "an nvcc that cannot compile means a build for the CPU, with its reason" {
    break_nvcc
    run -0 world_make
    [[ $output == *"CPU only: $WORLD/bin/nvcc cannot compile here ($NVCC_ERROR)"*-ccbin* ]]
    called '^ar .*absent\.c\.o'
    never_called 'kernel\.cu|cudart'
    run -0 world_make --question
    never_called 'trial\.cu'

    run -0 world_make NVCCFLAGS='-ccbin g++-12'
    called '^ar .*kernel\.cu\.o'
}

@test "CUDA=1 fails with that reason, and tries again each time" {
    break_nvcc
    for _ in 1 2; do
        run -2 world_make CUDA=1
        [[ $output == *"Cannot build with CUDA=1: "*"$NVCC_ERROR"* && ! -e build/camsieve ]]
    done
    rm "$WORLD/nvcc.error"
    run -0 world_make CUDA=1
    run -0 world_make --question
}

@test "nvcc is tried once, and again when it, the compiler or glibc changes" {
    install_nvcc bin 13.0
    for change in bin/nvcc.version=13.1 version=2.0 glibc=2.41; do
        run -0 world_make
        ENVIRONMENT=("PATH=$WORLD/bin:/$change")
        run -0 world_make
        never_called 'trial\.cu'
        echo "${change#*=}" >"$WORLD/${change%=*}"
        run -0 world_make
        called 'trial\.cu'
    done
}

@test "make install keeps the compiler that NVCC_CCBIN gave nvcc" {
    break_nvcc
    run -0 world_make NVCC_CCBIN=g++-12
    run -0 world_make install PREFIX="$PWD/prefix"
    [[ $output == *'with CUDA 13.0.'* ]]
    never_called 'trial\.cu|absent'
}

@test "a goal that compiles nothing does not try nvcc" {
    install_nvcc bin 13.0
    run -0 world_make uninstall PREFIX="$PWD/prefix"
    [[ ! -e build ]]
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
