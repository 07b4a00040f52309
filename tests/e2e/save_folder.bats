#!/usr/bin/env bats
# Where snapshots and recordings go under --desktop, which has no current folder worth using.

load common
load display

setup() {
    common_setup
    use_own_home
}

teardown() {
    stop_display
}

take_snapshot() {
    start_app --desktop --demo -s 64x36 --view single
    xdotool key p
    wait_until has_said saved
    quit_app
}

@test "p and r write to the Pictures folder that user-dirs.dirs names, which is made if need be" {
    # shellcheck disable=SC2016 # the file holds it so
    printf '%s\r\n' '# XDG_PICTURES_DIR="/wrong"' 'XDG_MUSIC_DIR="$HOME/Musik"' \
        'XDG_PICTURES_DIR="$HOME/Schöne  \"Bilder\" \$1"' >config/user-dirs.dirs
    start_display
    start_app --desktop --demo -s 64x36 --view single
    xdotool key --delay 100 p r
    wait_until has_said recording
    quit_app
    cd "home/Schöne  \"Bilder\" \$1"
    ls camsieve-*.png camsieve-*.mp4
}

@test "snapshots go to ~/Pictures without that file, and a save-dir in config.ini wins" {
    start_display
    take_snapshot
    ls home/Pictures/camsieve-*.png
    echo 'save-dir = ~/mine' >config/camsieve/config.ini
    take_snapshot
    ls home/mine/camsieve-*.png
}

@test "user-dirs.dirs is not looked for in a relative XDG_CONFIG_HOME" {
    mkdir home/.config
    echo "XDG_PICTURES_DIR=\"$PWD/right\"" >home/.config/user-dirs.dirs
    echo "XDG_PICTURES_DIR=\"$PWD/wrong\"" >config/user-dirs.dirs
    start_display
    XDG_CONFIG_HOME=config take_snapshot
    ls right/camsieve-*.png
}
