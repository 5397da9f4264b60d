#!/bin/sh
# The keys `report.bom` and `report.show`, as they are read.
. "${srcdir:-.}/t/tap.sh"

cat >run.yaml <<'END'
data: {synthetic: {shape: blobs, rows: 60}}
models: [{name: 모형, type: logistic}]
report: {figures: [], bom: true}
sweep: {seed: [1, 2]}
END
run run.yaml -o marked
run run.yaml -o bare --set report.bom=false
unmarked=$(cd bare && find . -name '*.csv' | while read -r file; do
    { printf '\357\273\277' && cat "$file"; } | cmp -s - "../marked/$file" || echo "$file"
done)
is 'every table gains the mark and nothing else' "$unmarked" ''
ok 'the predictions are among them' test -s marked/runs/2/predictions.csv

cat >again.yaml <<'END'
data: {path: marked/runs/1/predictions.csv, target: actual, id: model}
models: [{name: read back, type: scores, column: score}]
report: {figures: []}
END
run again.yaml -o again
holds 'runexp reads the first column of such a file' again/predictions.csv 'id_model'

run run.yaml --check --set 'report.show=[roc, confusoin-1]'
holds 'an unknown figure gets a suggestion' err 'did you mean confusion?'
run run.yaml --check --set 'report.show=confusion-2'
holds 'a number must be that of a model' err 'from 1 to 1'
run run.yaml --check --set 'report.show=roc-1'
holds 'a figure of all models has none' err 'so it has no number'

done_testing
