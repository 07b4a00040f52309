#!/usr/bin/env bats
# The engine as built for aarch64, in ARM_BUILD, against the one built for this machine.

load ../e2e/common

setup() {
    common_setup
}

# Leaves what this machine's engine gives in `native`, and the presets in `chains`.
native_digests() {
    "$CAMSIEVE" --list-presets --json | jq -r '.[].chain' >presets
    mapfile -t chains <presets
    "$(dirname "$CAMSIEVE")/tests/portability/digests" "${chains[@]}" >native
    filters=$("$CAMSIEVE" --list-filters --json | jq length)
    (($(cut -d' ' -f1 native | sort -u | wc -l) == filters + ${#chains[@]}))
}

disassemble() {
    aarch64-linux-gnu-objdump --disassemble "$@"
}

@test "every filter and preset gives the same bytes as here, with pages of 4, 16 and 64 KiB" {
    native_digests
    for page in 4096 16384 65536; do
        QEMU_PAGESIZE=$page "$ARM_BUILD/tests/portability/digests.emulated" "${chains[@]}" >emulated
        diff native emulated
    done
}

@test "no multiplication is fused with an addition, which would round differently" {
    disassemble "$ARM_BUILD/libcamsieve.a" >code
    grep -qw fmul code
    run -1 grep -Ew 'fn?m(add|sub)|fml[as]' code
}

@test "each pass's row loops use NEON" {
    # The places that a vector instruction comes from, and that it was inlined into.
    disassemble --line-numbers --inlines "$ARM_BUILD/gpu/cpu/portable.c.o" | awk '
        /^ +[0-9a-f]+:/ { if (/v[0-9]+\.(16b|8h|4s)/) print places; fresh = 1; next }
        { places = (fresh ? "" : places) " " $0; fresh = 0 }' >vector
    for header in box colour edges line point remap resample stencil; do
        grep -q "loops/$header\.h" vector
    done
    for loop in grey_row_from yuv_row box3_row sobel_row means_row; do
        grep -qw "$loop" vector
    done
}
