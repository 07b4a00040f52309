#!/usr/bin/env bats
# The example in docs/api.md does what the page says. docs.mk builds it.

load ../e2e/common

setup() {
    common_setup
    EXAMPLE=$TOOLS/../docs/example
    PROMISED=$(sed -n '/^.\{3\}text$/,/^.\{3\}$/p' "$BATS_TEST_DIRNAME/../../docs/api.md" | sed '1d;$d')
}

@test "the API example prints what the page shows, as C" {
    run -0 "$EXAMPLE-c"
    [[ $output == "$PROMISED" && -n $output ]]
}

@test "the API example prints what the page shows, as C++" {
    run -0 "$EXAMPLE-c++"
    [[ $output == "$PROMISED" && -n $output ]]
}

@test "the API example reports a misspelt chain" {
    run -1 "$EXAMPLE-c" grey,sobl
    [[ $output == "example: "*sobl*sobel* ]]
}
