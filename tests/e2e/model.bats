#!/usr/bin/env bats
# Where the program finds the person model, and what works without it.

load common
load outputs

setup() {
    common_setup
    use_own_home
    make_clip clip.y4m 2
    # A copy of the program that has no model anywhere.
    mkdir -p alone/bin
    cp "$CAMSIEVE" alone/bin
    CAMSIEVE=$PWD/alone/bin/camsieve
    export XDG_DATA_DIRS=$PWD/system
}

copy_model() {
    mkdir -p "$1"
    cp "$MODEL_DIR"/*.tflite "$1"
}

@test "without it each person filter is refused with the cure, and no output is made or emptied" {
    echo precious >old.y4m
    for chain in portrait backdrop=white matte follow call grey,call; do
        refuses 2 '*make model*--model-dir' clip.y4m -f $chain -y -o old.y4m -o new.mkv --stats new.json
    done
    refuses 2 'make model' --bench -f call
    [[ $(<old.y4m) == precious && ! -e new.mkv && ! -e new.json ]]
    sieve clip.y4m -f denoise,autolight -o new.mkv
}

@test "without it the help and the lists work, and the other files of a preset are checked" {
    printf '%s\n' 'filter = call' '[presets]' 'mine = follow,backdrop=white,grey' 'bare = matte' \
        >config/camsieve/config.ini
    sieve --help | grep -qw call
    sieve --list-filters | grep -q '^  portrait'
    sieve --list-presets --json | jq -e 'map(.name)[-3:] == ["call", "mine", "bare"]'
    sieve clip.y4m -f grey -o out.y4m
    refuses 2 'config.ini*make model' clip.y4m -o other.y4m
    echo 'film = portrait,lut=gone.cube' >>config/camsieve/config.ini
    refuses 2 gone.cube --list-presets
}

@test "with it --list-presets checks a backdrop's file too" {
    need_model
    printf '%s\n' '[presets]' 'office = backdrop=gone.jpg' >config/camsieve/config.ini
    refuses 2 gone.jpg --list-presets --model-dir "$MODEL_DIR"
}

@test "--model-dir serves -f before and after it, a default filter and the benchmark" {
    need_model
    local folder="it's \"100%s\", a:b"
    copy_model "$folder"
    sieve clip.y4m -f matte --model-dir "$folder" -o after.y4m
    sieve clip.y4m --model-dir wrong --model-d="$folder" -f matte -o before.y4m
    cmp before.y4m after.y4m
    sieve --bench --json -s 33x17 --threads 1 -f matte --model-dir "$folder" >bench.json
    echo 'filter = matte' >config/camsieve/config.ini
    sieve clip.y4m --model-dir "$folder" -o default.y4m
    cmp before.y4m default.y4m
}

@test "model-dir in config.ini starts from that file's folder, and gives way to the command line" {
    need_model
    copy_model 'config/camsieve/my models'
    printf '%s\n' 'filter = matte' 'model-dir = my models' >config/camsieve/config.ini
    sieve clip.y4m -o default.y4m
    sieve clip.y4m -f portrait -o named.y4m
    sieve --bench --json -s 33x17 --threads 1 -f matte >bench.json
    refuses 2 'person model is missing' clip.y4m --headless --no-model-dir
    refuses 2 elsewhere clip.y4m --headless --model-dir elsewhere
}

@test "a folder that is named, and a damaged or half copy, are not passed over" {
    need_model
    copy_model system/camsieve/models
    sieve clip.y4m -f matte --headless
    refuses 2 'no such*make model' clip.y4m -f matte --headless --model-dir 'no such'
    copy_model data/camsieve/models
    truncate -s 1000 data/camsieve/models/selfie_segmentation.tflite
    refuses 2 "$PWD/data/camsieve/models" clip.y4m -f matte --headless
    rm data/camsieve/models/selfie_segmentation.tflite
    refuses 2 "$PWD/data/camsieve/models" clip.y4m -f matte --headless
}
