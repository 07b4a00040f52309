#!/usr/bin/env bats
# The installed program and the installed library find the installed person model.

load ../e2e/common
load installed

setup() {
    common_setup
    need_model
    export XDG_DATA_DIRS=$PWD/none
}

finds_people() {
    "$1" --demo --headless -b cpu -s 32x18 -n 1 -f matte
}

@test "the program finds it in a prefix that has been moved, and through a link" {
    project_make install PREFIX="$PWD/prefix"
    mv prefix "$AWKWARD"
    diff -r "$MODEL_DIR" "$AWKWARD/share/camsieve/models"
    ln -s "$AWKWARD/bin/camsieve" link
    finds_people ./link
    rm -r "$AWKWARD/share/camsieve"
    run -2 finds_people ./link
}

@test "the program finds it in a prefix whose bin is a link" {
    mkdir -p prefix dotfiles/bin
    ln -s ../dotfiles/bin prefix/bin
    project_make install PREFIX="$PWD/prefix"
    finds_people prefix/bin/camsieve
}

@test "the shared library finds it from lib, and from a folder for one architecture" {
    cat >user.c <<'END'
#include <camsieve.h>
int main(void)
{
    camsieve_chain *chain;
    return camsieve_chain_parse("matte", &chain, NULL) != CAMSIEVE_OK;
}
END
    for libdir in lib lib/x86_64-linux-gnu; do
        project_make install PREFIX="$PWD/prefix" LIBDIR=$libdir
        cc -o user user.c -Iprefix/include -Lprefix/$libdir -lcamsieve
        LD_LIBRARY_PATH=prefix/$libdir ./user
        rm -r prefix/share/camsieve
        LD_LIBRARY_PATH=prefix/$libdir run -1 ./user
        rm -r prefix
    done
}
