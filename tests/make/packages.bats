#!/usr/bin/env bats
# Which targets install packages, how, and what they say when they cannot.

load world

@test "plain make names what is missing, and installs nothing" {
    lack jansson libjansson-dev
    run -2 world_make
    [[ $output == *libjansson-dev*"make deps"* ]]
    never_called '^(apt-get|sudo)|main\.c'
}

@test "make run installs only what is missing, and builds with its flags" {
    lack jansson libjansson-dev
    lack g++ g++
    lack xdotool xdotool
    run -0 world_make run
    [[ $output == *"Installing: g++ libjansson-dev"* ]]
    called '^apt-get .* update'
    called '^apt-get .* install .*--no-remove g\+\+ libjansson-dev$'
    called '^cc .*-isystem /jansson/include .*main\.c'
    called '^cc .*-ljansson'
    never_called '^sudo'
}

@test "with nothing missing, no target calls apt-get or sudo" {
    echo 1000 >"$WORLD/uid"
    run -0 world_make deps run test
    never_called '^(apt-get|sudo)'
}

@test "make run passes ARGS, and leaves standard output to the program" {
    run -0 --separate-stderr world_make run ARGS="-f box=5 'my clip.mkv'"
    [[ $output == $'argument: -f\nargument: box=5\nargument: my clip.mkv' ]]
}

@test "make test installs the test tools too, and then runs the tests" {
    lack xdotool xdotool
    lack cmocka libcmocka-dev
    run -0 world_make test
    called '^apt-get .* install .* libcmocka-dev xdotool$'
    [[ ${lines[-1]} == "the tests ran" ]]
}

@test "make deps installs through sudo for an ordinary user, and builds nothing" {
    echo 1000 >"$WORLD/uid"
    lack x11 libx11-dev
    run -0 world_make deps
    called '^sudo .*apt-get .* install .* libx11-dev$'
    [[ ! -e build ]]
}

@test "without root or sudo it gives the command to run" {
    echo 1000 >"$WORLD/uid"
    lack sudo
    lack x11 libx11-dev
    run -2 world_make run
    [[ $output == *"As root, run: apt-get install --no-install-recommends libx11-dev"* ]]
    never_called '^apt-get'
}

@test "another system is told what is missing" {
    lack dpkg
    lack libavcodec libavcodec-dev
    lack Xvfb xvfb
    run -2 world_make test
    [[ $output == *"files of libavcodec"*"program Xvfb"*"this system's package manager"* ]]
    never_called '^(apt-get|sudo)'
}

@test "an old bats is named before any test runs" {
    echo 1.2.1 >"$WORLD/bats.version"
    run -2 world_make test
    [[ $output == *"bats 1.7 or newer, and this is Bats 1.2.1"* && $output != *"the tests ran"* ]]
}

@test "a failed install stops the build" {
    touch "$WORLD/offline"
    lack jansson libjansson-dev
    run -2 world_make run
    [[ $output == *"Unable to fetch"*"The install failed"* ]]
    never_called 'main\.c'
}

@test "a compiler that no package provides is named" {
    run -2 world_make run CC=tcc
    [[ $output == *"the compiler tcc"*"Check CC"* ]]
}

@test "OpenCV's own flags are used where it has a .pc file" {
    lack opencv4
    run -0 world_make
    called '^cc .*-isystem /opencv5/include .*main\.c'
    called '^g\+\+ .*-L/opencv5/lib +-lopencv_highgui'
}
