#!/bin/sh
# Options, exit codes and what goes to which stream.
. "${srcdir:-.}/t/tap.sh"

experiment() { # experiment FILE [LINE...]
    file=$1
    shift
    printf '%s\n' 'data: {synthetic: {rows: 200, positive_share: 0.1}}' 'models: logistic' \
        'report: {figures: []}' "$@" >"$file"
}

refused() { # refused TEXT ARGUMENT...
    text=$1
    shift
    run "$@"
    is "runexp $* exits 2 in silence" "$status $(cat out)" "2 "
    holds "and says why" err "$text"
}

experiment a.yaml
refused 'usage: runexp'
refused 'did you mean --check?' --chekc a.yaml
refused 'unknown option -x' -x a.yaml
refused '--output needs a value' a.yaml -o
refused '--output is empty' a.yaml -o ''
refused 'takes no value' --check=1 a.yaml
refused 'whole number' -j 0 a.yaml
refused 'whole number' -j 2x a.yaml
for short in --th --thr --thre --threa; do
    refused '--threads cannot be' "$short" 0 a.yaml
done
refused '--threshold does not apply' --thres 0.5 a.yaml
refused 'I/N' --shard 3/2 a.yaml
refused 'I/N' --shard 1 a.yaml
refused '--target does not apply' --target y a.yaml
refused '--check does not apply to predict' predict --check m.yaml d.csv
refused 'too few' predict m.yaml
refused 'absent.yaml' absent.yaml
ok 'none of them wrote anything' test ! -e reports

run --version
holds '--version names the libraries' out GSL
holds 'and the kernel' out kernel
run --help
is '--help exits 0' "$status" 0
sed 's/\\-/-/g' "$top/docs/runexp.1" >man.txt
for option in $(grep -o -e ' --[a-z][a-z]*' out | sort -u); do
    holds "the man page has $option" man.txt "$option"
    holds "the completion has $option" "$top/build-aux/runexp.bash" "$option"
done

run --check a.yaml
holds '--check prints the columns' out x1
ok 'and writes nothing' test ! -e reports

run a.yaml
is 'a run exits 0' "$status" 0
holds 'the table goes to standard output' out baseline
holds "so does the report's path" out reports/a/
holds 'findings go to standard error' err 'warning: imbalance'
ok 'which gets no progress unless it is a terminal' fails grep -q "$(printf '\r')" err

run -q reports/a/experiment.yaml -o again -j 1
is '-q prints nothing' "$status $(cat out err)" '0 '
ok 'the resolved experiment gives the same report' cmp reports/a/metrics.csv again/metrics.csv

experiment bad.yaml 'sed: 1'
experiment b.yaml
run -q a.yaml bad.yaml b.yaml -o all --set validation.folds=3
is 'one bad experiment among several exits 2' "$status" 2
holds 'with its place, even under -q' err 'bad.yaml:4:1: unknown key'
is 'and the later ones run' "$(cell all/b/metrics.csv folds model=logistic metric=f1 class=)" 3

experiment c.yaml 'name: a' 'seed: 2'
run -q a.yaml c.yaml
is 'two experiments of one name exit 2' "$status" 2
holds 'and the first keeps its report' reports/a/experiment.yaml 'seed: 1'

if [ -w /dev/full ]; then
    "$RUNEXP" --help >/dev/full 2>err
    is 'a full standard output exits 1' "$?" 1
else
    skip 'no /dev/full'
fi

if command -v bash >/dev/null; then
    offers() {
        bash -c '. "$0"; COMP_WORDS=(runexp "$@"); COMP_CWORD=$#; _runexp; echo "${COMPREPLY[*]}"' \
            "$top/build-aux/runexp.bash" "$@"
    }
    is 'a command completes' "$(offers pre)" predict
    is "so does a command's option" "$(offers init d.csv --ta)" --target
    is 'and an experiment' "$(offers -q ba)" bad.yaml
else
    skip 'no bash'
fi

done_testing
