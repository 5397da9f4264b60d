#!/bin/sh
# Threads, shards and resuming change no byte, and only sound tasks are reused.
. "${srcdir:-.}/t/tap.sh"

cp "$top/experiments/data/voters.csv" .
cat >e.yaml <<'END'
data: {path: voters.csv, target: vote}
validation: {folds: 3}
models:
  - {name: plain, type: logistic}
  - {name: tuned, type: logistic, l2: [1, 10], resample: smote, calibrate: isotonic, threshold: f1}
report: {figures: []}
END
reused() { sed -n 's/.*reused: *\([0-9]*\).*/\1/p' "$1/run.yaml"; }
tasks() { ls ".$1.work" | wc -l; }

run e.yaml -j 1 -o one
run e.yaml -j 3 -o three
ok "three threads give the tables of one" same_tables one three
ok "a finished run leaves no tasks" test ! -e .one.work

run e.yaml --shard 1/2 -o r
is "a shard does half of the tasks" "$(tasks r)" 4
ok "and writes no report" test ! -e r
run e.yaml --shard 2/2 -o r
is "the other shard does the rest" "$(tasks r)" 8
cp -r .r.work kept
run e.yaml --resume -o r
is "--resume reuses them all" "$(reused r)" 8
ok "and gives the same tables" same_tables one r
ok "and figures" diff -r one/figures r/figures

cp -r kept .r.work
set -- .r.work/*
rm "$1"
head -c 500 "$2" >half && mv half "$2"
printf 'x' | dd of="$3" bs=1 seek=700 conv=notrunc 2>/dev/null
cp "$5" "$4"
run e.yaml --resume -o r
is "missing, half-written, damaged and misnamed tasks are redone" "$(reused r)" 4
ok "to the same tables" same_tables one r

cp -r kept .r.work
run e.yaml -o r
is "nothing is reused unasked" "$(reused r)" 0
cp -r kept .r.work
run e.yaml --resume --set seed=2 -o r
is "nor for another experiment" "$(reused r)" 0
sed '2s/^7/6/' "$top/experiments/data/voters.csv" >voters.csv
run e.yaml --resume -o r
is "nor for other data" "$(reused r)" 0

awk 'BEGIN { print "x,p,y"; for (i = 0; i < 40; i++) print i "," i % 3 / 2 "," (i > 19) }' >apart.csv
cat >apart.yaml <<'END'
data: {path: apart.csv, target: y}
models:
  - {type: logistic}
  - {name: ridge, type: logistic, l2: 1}
  - {name: given, type: scores, column: p, threshold: f1}
report: {figures: []}
END
run apart.yaml -o direct
run apart.yaml --shard 1/1 -o stored
run apart.yaml --resume -o stored
holds "a stored task keeps its findings" stored/findings.csv "separation,"
ok "and its tables" same_tables direct stored
ok "and all that the page says of its fit" cmp direct/index.html stored/index.html

echo 'sweep: {models.plain.l2: [0, 1, 5], validation.folds: [2, 4]}' >>e.yaml
run e.yaml -o whole
for shard in 1 2 3; do
    run e.yaml --shard $shard/3 -o shared
    holds "shard $shard has a third of a sweep" out "16 of 48 tasks"
done
run e.yaml --resume -o shared
ok "a sharded sweep gives the tables of a whole one" same_tables whole shared
is "from its shards' tasks" "$(reused shared/runs/6)" 10

cat >long.yaml <<'END'
data: {synthetic: {shape: moons, rows: 3000}}
validation: {repeats: 4}
models: [{type: logistic, degree: 3, l2: auto}]
report: {figures: [], predictions: false}
END
"$RUNEXP" -q -j 1 long.yaml -o killed &
until [ "$(tasks killed 2>/dev/null)" -ge 3 ] || [ -e killed ]; do :; done
kill -9 $!
wait
run long.yaml --resume -o killed
within "a killed run's finished tasks are reused" "$(reused killed)" 2 21
run long.yaml -o unbroken
ok "to the tables of an unbroken run" same_tables unbroken killed

done_testing
