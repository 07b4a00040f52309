#!/usr/bin/env bats
# config.ini: defaults, presets, the forms in which people save it, and its faults.

load common
load outputs

setup() {
    common_setup
    export XDG_CONFIG_HOME="$PWD/my: con,fig %s"
    FOLDER=$XDG_CONFIG_HOME/camsieve
    mkdir -p "$FOLDER"
    printf 'YUV4MPEG2 W2 H2 F25:1 Cmono\n' >in.y4m
    printf 'FRAME\nabcd%.0s' 1 2 3 4 5 >>in.y4m
}

# The text takes printf's escapes.
configure() {
    printf '%b' "$1" >"$FOLDER/config.ini"
}

# The chain and the number of frames of a run over in.y4m.
outcome() {
    sieve in.y4m --headless --stats - "$@" | jq -r '"\(.chain) \(.frames_out)"'
}

last_preset() {
    sieve --list-presets --json | jq -r '.[-1].chain'
}

# fault TEXT LINE PATTERN
fault() {
    configure "$1"
    refuses 2 "/camsieve/config.ini:$2: *$3" --list-presets
}

@test "options override defaults, and --no- sets one or all aside" {
    configure '[defaults]\nfilter = mine\nframes = 2\noverwrite = yes\n[presets]\nMine = flip\n'
    [[ $(outcome) == 'flip 2' ]]
    [[ $(outcome -f invert -n 3) == 'invert 3' ]]
    [[ $(outcome -f MINE --no-frames) == 'flip 5' ]]
    [[ $(outcome --no-config) == 'grey,box=3,sobel 5' ]]
    touch old.png
    refuses 1 'old.png' in.y4m -o old.png --no-overwrite
    sieve in.y4m -o old.png
    [[ -s old.png ]]
}

@test "--no-input sets the default input aside" {
    configure 'input = missing.y4m\n'
    refuses 1 missing.y4m --headless -n 1
    refuses 2 '--no-input takes no value' --no-input=yes
    ! compgen -G '/dev/video*' >/dev/null || skip "this machine has a camera"
    sieve --no-input --headless -n 1 2>log
    grep -q 'no camera' log
}

@test "without XDG_CONFIG_HOME the file is in ~/.config, and ~/ is the home folder" {
    mkdir -p home/.config/camsieve
    echo 'stats = ~/s.json' >home/.config/camsieve/config.ini
    XDG_CONFIG_HOME='' HOME=$PWD/home sieve in.y4m --headless
    jq -e '.frames_out == 5' home/s.json
}

@test "a relative XDG_CONFIG_HOME is ignored" {
    mkdir -p home/.config/camsieve here/camsieve
    echo 'filter = flip' >home/.config/camsieve/config.ini
    echo 'filter = invert' >here/camsieve/config.ini
    for folder in here ./here; do
        [[ $(XDG_CONFIG_HOME=$folder HOME=$PWD/home outcome) == 'flip 5' ]]
        [[ $(XDG_CONFIG_HOME=$folder HOME='' outcome) == 'grey,box=3,sobel 5' ]]
    done
}

@test "default outputs are announced, lie beside the file, and are replaced by -o" {
    configure 'output = a.png\noutput = b.png\n'
    sieve in.y4m -o c.png
    sieve in.y4m --no-output --headless
    [[ -s c.png && ! -e $FOLDER/a.png ]]
    sieve in.y4m 2>log
    [[ -s $FOLDER/a.png && -s $FOLDER/b.png ]]
    (($(grep -c 'writing to .*png, as .*config.ini says' log) == 2))
}

@test "defaults for live runs leave a conversion as it is" {
    configure 'view = grid\nloop = on\ndemo = 1\nsize = 32x18\nfps = 99\njson = true
        on-demand = true\ncontrol = brightness=1\ncapture = opencv'
    sieve in.y4m -o out.y4m -n 20 2>log
    [[ $(frame_count out.y4m) == 5 && ! -s log ]]
    sieve --headless -n 1 --stats - | jq -e '.width == 32'
    sieve --list-presets | jq -e 'length == 10'
}

@test "a default input yields to INPUT and --demo, and a default headless to --view" {
    cp in.y4m "$FOLDER/usual.y4m"
    configure 'input = usual.y4m\nheadless = true'
    sieve --stats - | jq -e '.frames_out == 5'
    sieve --demo -s 32x18 -n 1 --stats - | jq -e '.width == 32'
    refuses 1 'other.y4m' other.y4m
    refuses 1 'display' --view grid
}

@test "own presets are listed last, and their files are found from the config's folder" {
    printf 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n' >"$FOLDER/a,b.cube"
    sieve in.y4m -f none -o "$FOLDER/green.jpg"
    mv "$FOLDER/green.jpg" "$FOLDER/green"
    configure '[presets]\nfilm = Flip , LUT = a\\,b.cube\nplain = chromakey=blue:80:10:100: #00ff00
        file = chromakey=blue:80:10:100:./green\nagain = film\n'
    sieve --list-presets --json | jq -e '.[10:] | map(.name) == ["film", "plain", "file", "again"]
        and .[0].key == null and .[1].chain == "chromakey=blue:80:10:100:green"
        and (.[2].chain | endswith("/camsieve/./green")) and .[3].chain == .[0].chain'
    sieve in.y4m -f film -o film.png
    sieve in.y4m -f flip,invert -o same.png
    cmp <(raw_pixels film.png rgb24) <(raw_pixels same.png rgb24)
    sieve in.y4m -f "$(last_preset)" --headless
    refuses 2 "did you mean 'again'" -f agian
}

@test "presets are stages of the default and of each other, in any order" {
    configure 'filter = flip, LATE\n[presets]\nearly one = Late,edges,late\nlate = invert,plain
        plain = none\n80s = hue=20'
    [[ $(outcome) == 'flip,invert 5' ]]
    [[ $(outcome -f 'Early One ,80s') == 'invert,grey,box=3,sobel,invert,hue=20 5' ]]
    [[ $(outcome -f plain,plain) == 'none 5' ]]
    refuses 2 "did you mean '80s'" -f flip,80z
}

@test "presets may be nested to any depth, and those that multiply meet the limit" {
    {
        echo '[presets]'
        for i in {1..2000}; do echo "p$i = p$((i + 1)),empty$((i % 2))"; done
        printf '%s\n' 'p2001 = flip' 'empty0 = none' 'empty1 = empty0,empty0'
    } >"$FOLDER/config.ini"
    [[ $(outcome -f p1) == 'flip 5' ]]
    doubling=$(for i in {1..60}; do echo "p$i = p$((i - 1)),p$((i - 1))"; done)
    fault "[presets]\np0 = flip\n$doubling" 8 "p6: 'p5' brings the chain to 64 stages"
    configure "[presets]\np0 = none\n$doubling"
    [[ $(outcome -f p60) == 'none 5' ]]
}

@test "a preset named like a filter or a built-in preset wins only in what the user types" {
    configure '[presets]\nbefore = sepia\nSepia = sepia,flip\ngrey = invert\nedges = edges,mirror
        box = gauss=4\nnone = hue=10\ngray = gray,gamma=2'
    while read -r typed chain; do
        [[ $(outcome -f "$typed") == "$chain 5" ]] || { echo "misread: $typed" && false; }
    done <<'CHAINS'
sepia sepia=100,flip
before sepia=100,flip
sepia=40,box=5,box sepia=40,box=5,gauss=4
GREY invert
grey=,none=,flip grey,flip
edges grey,box=3,sobel,mirror
none hue=10
gray grey,gamma=2
CHAINS
    [[ $(outcome) == 'grey,box=3,sobel 5' && $(outcome -f noir) == grey,vignette=* ]]
}

@test "a default filter is expanded once" {
    configure 'filter = mirror\n[presets]\nmirror = mirror,flip'
    [[ $(outcome) == 'mirror,flip 5' ]]
}

@test "-f takes each listed chain with the meaning that it has there" {
    configure '[presets]\ngrey = grey,flip\nnone = none\nsobel = invert'
    sieve --list-presets --json >list.json
    for pair in 0:grey,box=3,sobel -3:grey,flip -2:none -1:invert; do
        listed=$(jq -r ".[${pair%%:*}].chain" list.json)
        [[ $(outcome -f "$listed") == "${pair#*:} 5" ]]
        sieve --list-presets | grep -qxE " +$listed"
    done
}

@test "a file that is missing stops only the choice that needs it" {
    configure 'filter = lut=default.cube\n[presets]\nfilm = lut=gone.cube\nmine = flip
        beach = chromakey=green:80:10:100:gone.png'
    [[ $(outcome -f mine) == 'flip 5' && $(outcome --no-filter) == 'grey,box=3,sobel 5' ]]
    sieve --list-filters >/dev/null
    refuses 2 'config.ini:1: *default.cube: No such file' in.y4m --headless
    refuses 2 'camsieve/gone.cube: No such file' in.y4m --headless -f mine,film
    refuses 2 'config.ini:3: film: *gone.cube' --list-presets -f mine
}

@test "in a stage ~/ is the home folder, and other names start from where they were typed" {
    export HOME="$PWD/my: ho,me"
    mkdir -p "$HOME" ./'~'
    for table in "$HOME/a.cube" ./'~/b.cube' "$FOLDER/c.cube" d.cube; do
        printf 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n' >"$table"
    done
    sieve in.y4m -f none -o "$HOME/a.png"
    configure '[presets]\nmine = lut=~/a.cube,chromakey=blue:80:10:100:~/a.png,lut=c.cube'
    home="$PWD/my\\: ho\\,me"
    both="lut=$home/a.cube,chromakey=blue:80:10:100:$home/a.png"
    [[ $(outcome -f 'lut= ~/a.cube,chromakey=blue:80:10:100:~/a.png') == "$both 5" ]]
    [[ $(outcome -f 'mine,lut=d.cube,lut=./~/b.cube') == "$both",*/camsieve/c.cube,lut=d.cube,'lut=./~/b.cube 5' ]]
}

@test "--bench ignores the defaults, and knows the presets" {
    configure 'size = 8x8\nfilter = invert\nthreads = wrong\n[presets]\nmine = flip'
    sieve --bench --json -f mine -s 32x16 --threads 1 |
        jq -e '.results[0] | .chain == "flip" and .width == 32'
}

@test "the file reads the same however it was saved or typed" {
    while read -r text; do
        configure "$text"
        [[ $(outcome) == 'box=5:3 2' ]] || { echo "misread: $text" && false; }
    done <<'TEXTS'
\xef\xbb\xbf[defaults]\r\nfilter = box=5:3\r\n\r\nframes = 2\r\n
# old line ends\rfilter = box=5:3\rframes = 2
[ DEFAULTS ] ; usual\n\tFilter\t=\tBOX=5:3\t\n    FRAMES=2\n  Save_Dir = x
filter: box=5:3 ; wide\n  ; not this\n  # nor this\n--frames : 2 # two\n
filter = "box=5:3" # quoted\n[presets]\n[defaults]\nframes = '2'\nVersion = 1
TEXTS
}

@test "long lines are read whole" {
    chain=$(printf 'brightness=-100,%.0s' {1..31})flip
    configure "#$chain$chain\n[camera /dev/v4l/by-id/$chain]\ngain = 1\n[presets]\nlong = $chain ; end"
    [[ $(last_preset) == "$chain" ]]
}

@test "a wrong value or name gets the file, the line and the cause" {
    fault '\n# x\nfps = 29,97' 3 "fps: '29,97' is not a rate"
    fault 'filtre = grey' 1 "did you mean 'filter'"
    fault 'loop = maybe' 1 'false|true'
    fault 'bench = true' 1 'cannot be a default'
    fault 'input = 0\ndemo = true' 1 'demo takes the place'
    fault '[preset]' 1 'did you mean ?presets'
    fault '[camera]' 1 'camera NAME'
    fault '[camera X]\nsize = 640x480' 2 'belongs under'
    fault '[presets]\na = grey\nb = sobl' 3 "b: *did you mean 'sobel'"
    fault '[presets]\na = lut=gone.cube' 2 'camsieve/gone.cube'
    fault '[presets]\na = chromakey=green:80:10:100:gone.png' 2 'gone.png*No such file'
    fault 'filter = lut=gone.cube' 1 'filter: *camsieve/gone.cube'
    fault '[presets]\na,b = grey' 2 'has a comma'
    fault '[presets]\na = b,flip\nb = box=0' 3 'b: *1 to 255'
    fault '[presets]\na = flip\nb = a=2' 3 "b: 'a' is a preset, and takes no argument"
    fault '[presets]\nmine = flip,Mine' 2 'cannot use itself'
    fault '[presets]\nx = a\na = b\nb = flip,c\nc = A' 5 "c: *'a' of line 3*back to 'c'"
    fault '[presets]\nmirror = flip\nflip = mirror' 3 "flip: *'mirror' of line 2"
}

@test "a key or a section that is like none gets no suggestion, but the way to the list" {
    fault 'colour = red' 1 "'colour'. See --help"
    fault '[keys]' 1 '?keys?; there are ?defaults?, ?presets? and ?camera NAME?'
    fault 'loop = maybe' 1 '|0|1'
    run -1 grep 'did you mean' refusal.err
}

@test "so does a line that is malformed, ambiguous or repeated" {
    fault 'fps = 30\nfullscreen\nloop' 2 'not KEY = VALUE'
    fault 'filter = grey,\n    sobel' 2 'one line'
    fault '# a\xc2\xa0b\nfps =\xc2\xa030' 2 'no-break space'
    fault '= 3' 1 'not KEY = VALUE'
    fault '[defaults' 1 'between'
    fault 'fps = ; none' 1 'no value'
    fault 'save-dir = clip #2' 1 'may begin a comment'
    fault 'save-dir = "clip' 1 'quotation mark'
    fault 'save-dir = a\n[defaults]\nSAVE_DIR = b' 3 'already set on line 1'
    fault 'control = gain=1\ncontrol = hue=1\ncontrol = Gain=2' 3 'already set on line 1'
    fault '[presets]\na = grey\nA = flip' 3 'already set on line 2'
    fault '[camera X]\ngain = 1\n[camera Y]\ngain = 1\n[Camera x]\ngain = 2' 6 'on line 2'
    configure '\xff\xfef\x00p\x00'
    refuses 2 'config.ini*UTF-16' --list-presets
}

@test "a newer format is refused before anything in it, and help still works" {
    fault 'future = 1\nversion = 2\n[more]' 2 'format version 2*reads version 1'
    fault 'version = one' 1 'not a whole number'
    sieve -f mine --help 2>log | grep -q '^Usage'
    sieve --version 2>>log | grep -q '^camsieve'
    [[ ! -s log && $(outcome --no-config) == 'grey,box=3,sobel 5' ]]
}

@test "the example loads as it is, and with every line switched on" {
    example=$BATS_TEST_DIRNAME/../../assets/config.ini
    cp "$example" "$FOLDER"
    [[ $(outcome) == 'grey,box=3,sobel 5' && $(last_preset) == chromakey=*204070 ]]
    mkdir "$FOLDER/luts"
    printf 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n' >"$FOLDER/luts/film.cube"
    sed 's/^;//' "$example" >"$FOLDER/config.ini"
    [[ $(outcome --no-output) == mirror,zoom=1.2,* && $(last_preset) == lut=* ]]
}

@test "PipeWire's names are no files" {
    export PIPEWIRE_REMOTE=$PWD/no-server
    configure 'output = PipeWire\n'
    run -1 sieve in.y4m
    [[ $output == *'writing to PipeWire, as'* ]]
    for input in 'input = pipewire:front' 'input = front\ncapture = pipewire'; do
        configure "$input\n"
        refuses 1 'pipewire:front' --headless
    done
}
