# The released fields of --list-devices that only a camera brings out.

load camera
load ../compat/compat

setup() {
    camera_setup
}

teardown() {
    camera_teardown
}

@test "cameras and virtual cameras keep their fields" {
    "$CAMSIEVE" --list-devices --json >list.json
    keeps_fields cameras list.json
    jq '[.cameras[].controls[].menu | arrays[]]' list.json >menus.json
    keeps_fields menu menus.json
}
