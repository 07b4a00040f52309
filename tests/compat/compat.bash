# For tests that hold the program against the records in released/.

COMPAT=$(dirname "${BASH_SOURCE[0]}")
RELEASED=$COMPAT/released

# records FILE: its lines, without comments.
records() {
    grep -v '^#' "$RELEASED/$1"
}

# keeps_fields NAME FILE: the JSON in FILE has every field that fields.json has under NAME.
keeps_fields() {
    local faults
    faults=$(jq -r --arg name "$1" --slurpfile shapes "$RELEASED/fields.json" \
        -f "$COMPAT/fields.jq" "$2") || return
    echo "$faults"
    [[ -s $2 && -z $faults ]]
}
