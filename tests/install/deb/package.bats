#!/usr/bin/env bats
# The Debian package. make test-fresh installs it for real.

load ../../e2e/common
load ../installed

setup_file() {
    umask 077
    DEBFULLNAME='' DEBEMAIL='' project_make deb
    PACKAGE=$(dirname "$CAMSIEVE")/$("$CAMSIEVE" --version | tr ' ' _)
    PACKAGE+=_$(dpkg --print-architecture).deb
    export PACKAGE
}

setup() {
    common_setup
}

@test "lintian finds no error" {
    lintian --allow-root --fail-on error "$PACKAGE"
}

@test "it depends on the libraries that it loads and on a font, but not on CUDA" {
    run -0 dpkg-deb --field "$PACKAGE" Depends
    [[ $output == *libopencv-highgui* && $output == *libavcodec* && $output == *fonts-* ]]
    [[ $output != *cuda* && $output != *nvidia* && $output != *-dev* ]]
}

@test "its files are root's, match their sums, and hold a working program" {
    [[ $(dpkg-deb --contents "$PACKAGE" | awk '{ print $2 }' | sort -u) == root/root ]]
    dpkg-deb --raw-extract "$PACKAGE" tree
    (cd tree && md5sum --quiet --check DEBIAN/md5sums)
    tree/usr/bin/camsieve --demo --headless -s 32x18 -n 1 -o demo.png
    tree/usr/bin/camsieve --capture opencv demo.png --headless -o again.png
    tree/usr/bin/camsievectl --version
    [[ -s tree/usr/lib/systemd/user/camsieve.service && -s tree/usr/share/man/man1/camsievectl.1.gz ]]
    [[ -s again.png && -s tree/usr/share/doc/camsieve/docs/usage.md ]]
}

@test "it carries the person model, and its copyright file names the licence" {
    need_model
    dpkg-deb --extract "$PACKAGE" tree
    "$PROJECT/.make/model" check tree/usr/share/camsieve/models
    grep -q MediaPipe tree/usr/share/doc/camsieve/copyright
    grep -q common-licenses/Apache-2.0 tree/usr/share/doc/camsieve/copyright
}
