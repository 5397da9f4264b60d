#!/bin/sh
# Input past a limit is refused by name, also under a cap on memory, and nothing hangs there.
. "${srcdir:-.}/t/tap.sh"

# A sanitizer's shadow memory fits under no cap.
caps=none
(ulimit -v 500000 && "$RUNEXP" --version) >probe 2>&1 && caps='1000000 500000'

# capped KIB ARGUMENT...: like run.
capped() {
    (
        [ "$1" = none ] || ulimit -v "$1"
        shift
        exec timeout -s KILL 120 "$RUNEXP" "$@"
    ) >out 2>err
    status=$?
}

is_refusal() { [ "$status" -eq 2 ] && tap_holds err "$1" && [ ! -e reports ]; }

# refused NAME WORDS ARGUMENT...
refused() {
    name=$1 words=$2
    shift 2
    for cap in $caps; do
        capped "$cap" "$@"
        ok "$name (cap: $cap)" is_refusal "$words"
    done
}

# repeat COUNT TEXT: with the count so far for each %d.
repeat() { awk -v n="$1" -v text="$2" 'BEGIN { for (i = 1; i <= n; i++) printf text, i, i }'; }

long_row() { head -c 68000000 /dev/zero | tr '\0' ,; }

cat >blobs.yaml <<EOF
data: {synthetic: {shape: blobs, rows: 600, features: 40}}
models: [{name: fit, type: logistic}, {type: linear}]
report: {figures: []}
EOF
cat >file.yaml <<EOF
data: {path: data.csv, target: y}
models: [{type: softmax}]
EOF

{ cat blobs.yaml && repeat 110000 '# comment\n'; } >long.yaml
refused 'a long experiment' 'limit of 1 MiB' long.yaml

{ printf 'title: ' && repeat 100000 '['; } >deep.yaml
refused 'deep nesting' 'limit of 32 levels' deep.yaml

awk 'BEGIN { print "a0: &a0 [x, x]"
    for (i = 1; i < 28; i++) printf "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1 }' >nodes.yaml
refused 'aliases that multiply nodes' 'limit of 100,000 nodes' nodes.yaml

{ printf 'a: &a ' && repeat 500000 x && printf '\nb: [' && repeat 5000 '*a, ' && echo ']'; } >text.yaml
refused 'aliases that multiply text' '16 times the limit' text.yaml

{ cat blobs.yaml && echo "sweep: {seed: [$(repeat 101 '%d,')], models.fit.l2: [$(repeat 100 '%d,')]}"; } >sweep.yaml
refused 'a large sweep' 'limit of 10,000' sweep.yaml

refused 'many repeats' 'repeats' blobs.yaml --set validation.repeats=100001
refused 'a high degree' 'degree' blobs.yaml --set models.fit.degree=101
refused 'many knots' 'knots' blobs.yaml --set models.fit.knots=1001
refused 'many threads' '1024' blobs.yaml -j 1025

{ echo x,y && repeat 1001 '%d,c%d\n'; } >data.csv
refused 'many classes' 'limit of 1,000' file.yaml

{ printf 'x,y\n1,a\n' && long_row && printf '\n2,b\n'; } >data.csv
refused 'a long row' 'data.csv:3:1: this row is longer than the limit of 64 MiB' file.yaml

{ long_row && printf 'y\n1\n'; } >data.csv
refused 'a long header' 'data.csv:1:1: this row is longer' file.yaml

{ printf 'x,y\n1,a\n2,"' && long_row; } >data.csv
refused 'a long quoted cell' 'data.csv:3:3: this quote is not closed within' file.yaml

printf '1 1:1\n0 2000000000:1\n1 2:1\n0 1:2\n1 1:1\n0 2:2\n' >data.svm
refused 'a huge index' 'memory at hand' file.yaml --set data.path=data.svm
refused 'a huge table' 'memory at hand' blobs.yaml \
    --set data.synthetic.rows=2000000000 --set data.synthetic.features=100000
refused 'a huge design' 'memory at hand' blobs.yaml --set data.synthetic.rows=20 \
    --set data.synthetic.features=100000 --set models.fit.interactions=true

if [ "$caps" = none ]; then
    skip 'this build cannot run under a cap on memory'
else
    run blobs.yaml -o free
    for cap in $caps 300000; do
        capped "$cap" blobs.yaml -j 64 -o "capped-$cap"
        ok "64 threads under a cap of $cap KiB give the same tables" same_tables free "capped-$cap"
    done
    capped 500000 --check blobs.yaml --set data.synthetic.rows=265000 --set data.synthetic.features=80
    ok 'columns of just over 2 MiB take no more of a cap than they fill' [ "$status" -eq 0 ]
    capped 1200000 blobs.yaml -j 2 -o wide --set validation.folds=5 --set data.synthetic.rows=80 \
        --set data.synthetic.features=13000 --set 'models=[{type: boosting, trees: 1}]'
    ok 'trees on many columns take turns where two do not fit in memory' [ "$status" -eq 0 ]
    capped 100000 blobs.yaml -o tight
    if grep -q '^qemu' err; then
        skip 'the emulator itself needs more memory than that'
    else
        ok 'a cap without room for OpenBLAS is named' eval '[ $status -eq 0 ] || tap_holds err "ulimit -v"'
    fi
fi

done_testing
