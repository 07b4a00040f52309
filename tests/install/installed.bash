# Installs the build under test. Load it after ../e2e/common.

PROJECT=$(realpath "${BASH_SOURCE[0]%/*}/../..")

# Every sign that a shell, make, sed, pkg-config or a desktop entry could take for its own.
AWKWARD="it's  \"my\" #1 & co"

project_make() {
    env -u MAKEFLAGS -u PREFIX -u LIBDIR -u DESTDIR \
        make --no-print-directory -C "$PROJECT" BUILD="$(dirname "$CAMSIEVE")" "$@"
}

# For setup_file.
install_once() {
    export INSTALLED=$BATS_FILE_TMPDIR/$AWKWARD
    project_make install PREFIX="$INSTALLED"
}
