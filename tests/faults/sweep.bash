# For tests that run the program through sweep.c, whose path is in SWEEP. Load it after common.

# sweep JUDGE ARGUMENT...: makes the runs, and passes each to judge_run and then to JUDGE, in its
# folder, with `exit_status` and `call` set. A judge prints what is wrong, or nothing.
sweep() {
    rm -rf runs && mkdir runs
    (cd runs && LSAN_OPTIONS="${LSAN_OPTIONS:-}:log_path=leaks" "$SWEEP" "${@:2}") >runs.txt
    run judge_all "$1"
    [[ -z $output ]]
}

judge_all() {
    local nth exit_status call descriptors held most_descriptors='' failed=0 fault
    while read -r nth exit_status call descriptors held; do
        : "${most_descriptors:=$descriptors}"
        [[ $call == - ]] || failed=$((failed + 1))
        fault=$(cd "runs/$nth" && { judge_run; "$1"; })
        [[ -z $fault ]] || printf 'run %s, %s failing: %s\n%s\n' "$nth" "$call" "$fault" \
            "$(sed 's/^/    /' "runs/$nth/err")"
    done <runs.txt
    ((failed > 0)) || echo "nothing was made to fail"
}

# What holds for every run.
judge_run() {
    local line report
    for report in leaks.*; do
        [[ ! -e $report ]] || head -n 20 "$report"
    done
    ((exit_status <= 1)) || echo "exit status $exit_status"
    [[ $exit_status == 0 || $call != - ]] || echo "it failed by itself"
    [[ $held == - ]] || echo "not given back: $held"
    ((descriptors <= most_descriptors)) || echo "a descriptor was left open"
    while IFS= read -r line; do
        [[ $line == 'camsieve: '* ]] || echo "a line does not begin as a message"
    done <err
}

# Whether the run's messages match this extended expression.
says() {
    [[ $(<err) =~ $1 ]]
}

need_pretend_gpu() {
    mkdir probe && (cd probe && "$SWEEP" -c -n 1000 -- --list-devices >/dev/null)
    grep -q '^GPUs:' probe/1000/out
    grep -q 'Pretend GPU' probe/1000/out || skip 'this build has no CUDA'
}
