#!/usr/bin/env bats
# camsievectl as it is installed: its help, man page, manual and completion against the commands
# that a run really has; and the login service.

load ../e2e/common
load ../e2e/outputs
load ../e2e/remote
load installed

setup_file() {
    install_once
}

setup() {
    remote_setup
}

teardown() {
    remote_teardown
}

# The lines under the heading $1 of the help on standard input.
listed() {
    sed -En "/^$1:\$/,/^\$/s/^  //p"
}

first_column() {
    sed 's/  .*//'
}

man_tags() {
    sed -n "/^\.SH $1\$/,/^\.SH /{/^\.TP/{n;p}}" "$INSTALLED/share/man/man1/camsievectl.1" |
        sed -E 's/\\f.//g; s/\\-/-/g'
}

# The first $2 columns of the table under the heading $1, as --help would give them.
# shellcheck disable=SC2016 # the backticks are Markdown's
manual_rows() {
    sed -n "/^## $1\$/,/^## /{/^| \`/p}" "$PROJECT/docs/remote.md" | cut -d'|' -f"2-$(($2 + 1))" |
        sed -E 's/ \| / /; s/`, `/|/g; s/`//g; s/^ | $//g'
}

@test "--help, the man page and the manual have the commands and properties of a run" {
    start_demo
    python3 "$BATS_TEST_DIRNAME/../e2e/remote_peer.py" print_help >real.txt
    listed Commands <real.txt | first_column >commands
    listed Properties <real.txt | sed -E 's/^([a-z]+) +(\(read only\)|[^ ]+).*/\1 \2/' >properties
    grep -qx 'set P VALUE' commands
    grep -qx 'black off|on' properties

    "$INSTALLED/bin/camsievectl" --help >help.txt
    listed Commands <help.txt | first_column | diff commands -
    listed Properties <help.txt | first_column | diff properties -
    man_tags COMMANDS | diff commands -
    man_tags PROPERTIES | diff properties -
    manual_rows Commands 1 | diff commands -
    manual_rows Properties 2 | diff properties -
    listed Options <help.txt | first_column | diff - <(man_tags OPTIONS)
    run -0 groff -man -ww -z "$INSTALLED/share/man/man1/camsievectl.1"
    [[ -z $output ]]
}

# completes TYPED EXPECTED...: pairs. Tab follows TYPED; EXPECTED is the arguments then, between |.
completes() {
    {
        echo '. /usr/share/bash-completion/bash_completion'
        printf '. %q\n' "$INSTALLED/share/bash-completion/completions/camsievectl"
        # shellcheck disable=SC2016 # the other shell expands it
        echo 'show() { local IFS="|"; echo "${*:2}"; }'
        while (($#)); do
            printf 'camsievectl %s\t\001show \n' "$1"
            echo "$2" >>expected
            shift 2
        done
    } >keys
    PATH=$INSTALLED/bin:$PATH HOME=$PWD INPUTRC=/dev/null setsid -w bash --norc -i <keys 2>terminal |
        diff expected -
}

@test "Tab completes options, names, commands, properties and their choices" {
    start_demo --name meeting
    completes --li --list \
        '--name m' '--name|meeting' \
        --name=m --name=meeting \
        '--name meeting --wait sn' '--name|meeting|--wait|snapshot' \
        '--name=meeting ge' '--name=meeting|get' \
        'step st' 'step|strength' \
        'next ' 'next|camera' \
        'get rea' 'get|readers' \
        'set rea' 'set|rea' \
        'set ar' 'set|argument' \
        'set low' 'set|lowlight' \
        'toggle ch' 'toggle|ch' \
        'toggle st' 'toggle|stage' \
        'toggle bl' 'toggle|black' \
        'set black of' 'set|black|off' \
        'get black of' 'get|black|of' \
        'set view sp' 'set|view|split' \
        'step look --l' 'step|look|--l'
}

@test "Tab completes filters, presets and files" {
    mkdir -p config/camsieve
    printf '[presets]\nwarm room = sepia\n' >config/camsieve/config.ini
    touch 'my room.jpg' film.cube
    completes 'look no' 'look|no' \
        'look noi' 'look|noir' \
        'look wa' 'look|warm room' \
        'set look stu' 'set|look|studio' \
        'set chain grey,sob' 'set|chain|grey,sobel' \
        'add stage lut=fi' 'add|stage|lut=film.cube' \
        'set stage 2 vig' 'set|stage|2|vignette' \
        'set argument 1 file fi' 'set|argument|1|file|film.cube' \
        'set background bl' 'set|background|blur' \
        'set background my' 'set|background|my room.jpg'
}

@test "the login service names the program, lies where systemd looks, and is not enabled" {
    local quoted=${INSTALLED//\"/\\\"}
    grep -qF "ExecStart=\"$quoted/bin/camsieve\" " "$INSTALLED/share/systemd/user/camsieve.service"
    project_make install DESTDIR="$PWD/stage" PREFIX=/usr
    [[ $(find stage -path '*systemd*' ! -type d) == stage/usr/lib/systemd/user/camsieve.service ]]
    run -1 grep '@[A-Z_]*@' stage/usr/lib/systemd/user/* stage/usr/share/{applications,man/man1}/*
}
