#!/bin/sh
# A model of the type `saved` answers in an experiment as it does in `runexp predict`.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN {
    print "x,zone,note,code,y,grade,amount"
    for (i = 1; i <= 300; i++) {
        x = normal(); zone = 1 + i % 3; word = uniform() < 0.5 ? "late" : "fine"
        m = x + (zone == 2) + (word == "late") + normal()
        printf "%.3f,%d,parcel %s no%d,%d,%s,%s,%.3f\n", x, zone, word, i, i % 7 ? i % 5 : -9,
            (m > 1 ? "yes" : "no"), (m > 1.5 ? "c" : m > 0 ? "b" : "a"), m
    } }' >rows.csv

# experiment NAME DATA_KEYS MODELS [LINE]: runs it into the folder NAME.
experiment() {
    printf 'data: {%s}\nmodels: [%s]\nreport: {figures: []}\n%s\n' "$2" "$3" "${4-}" >"$1.yaml"
    run "$1.yaml" -o "$1"
}
# alike COLUMN A B: whether two tables agree in that column, for the model `old` in the second.
alike() {
    cell "$2" "$1" >a.txt && cell "$3" "$1" model=old >b.txt && paste a.txt b.txt | awk '
        $1 != $2 && !($1 ~ /[0-9]/ && ($1 - $2) ^ 2 < 1e-18) { wrong = 1 } END { exit wrong || NR != 300 }'
}
old() { echo "{name: old, type: saved, path: $1${2-}}"; }

experiment first 'path: rows.csv, target: y, ignore: [grade, amount], categorical: zone, text: note,
  missing_values: {code: [-9]}' '{name: m, type: logistic, l2: 1, calibrate: isotonic, threshold: 0.5},
  {name: margin, type: svm, threshold: 0.25}'
for model in m margin; do
    run predict first/models/$model.yaml rows.csv -o direct.csv
    for positive in yes no; do
        experiment again "path: rows.csv, target: y, positive: '$positive'" "$(old first/models/$model.yaml)"
        ok "$model keeps its kinds, codes and threshold with '$positive' as positive" \
            alike predicted direct.csv again/predictions.csv
        [ $model = m ] && ok "and its calibration" alike p_yes direct.csv again/predictions.csv
        run predict again/models/old.yaml rows.csv -o nested.csv
        ok "and its new file predicts the same" alike score nested.csv again/predictions.csv
    done
done
within "it has intervals with no rows held out" "$(cell again/metrics.csv low model=old metric=accuracy class=)" 0.5 1
holds "experiment.yaml has the path from the report" again/experiment.yaml ../first/models/margin.yaml

refit='{name: refit, type: logistic}'
experiment alone 'path: rows.csv, target: y, ignore: [grade, amount]' "$refit"
experiment beside 'path: rows.csv, target: y, ignore: [grade, amount]' "$refit, $(old first/models/m.yaml)"
ok "a refit beside it is as it would be alone" cmp alone/coefficients.csv beside/coefficients.csv

experiment grades 'path: rows.csv, target: grade, features: [x]' '{name: m, type: softmax}'
sed 's/^classes: .*/classes: [c, a, b]/' grades/models/m.yaml >turned.model
run predict turned.model rows.csv -o direct.csv
experiment again 'path: rows.csv, target: grade' "$(old turned.model)"
ok "classes are matched by their labels" alike p_a direct.csv again/predictions.csv

experiment amounts 'path: rows.csv, target: amount, features: [x, zone]' '{name: m, type: linear}'
run predict amounts/models/m.yaml rows.csv -o direct.csv
experiment again 'path: rows.csv, target: amount, categorical: zone' "$(old amounts/models/m.yaml)"
ok "a regression gets numbers from a column of levels" alike predicted direct.csv again/predictions.csv

cp first/models/m.yaml kept.model
experiment shard 'path: rows.csv, target: y' "$(old kept.model ', threshold: f1')"
run shard.yaml -o shard --shard 1/1
cp first/models/margin.yaml kept.model
run shard.yaml -o shard --resume
holds "stored tasks of another model file are not reused" out "done again"

refused() { [ $status -eq 2 ] && grep -q "$1" err; }
experiment bad 'path: rows.csv, target: y' "$(old absent.model)"
ok "a missing file is refused" refused absent.model
head -n 20 first/models/m.yaml >short.model
experiment bad 'path: rows.csv, target: y' "$(old short.model)"
ok "so is a damaged one" refused damaged
experiment bad 'path: rows.csv, target: grade' "$(old first/models/m.yaml)"
ok "and data with other classes" refused 'predicts the classes "no"'
cut -d , -f 2- rows.csv >narrow.csv
experiment bad 'path: narrow.csv, target: y' "$(old first/models/m.yaml)"
ok "or without one of its columns" refused 'needs the column "x"'
sed '2,$s/,/%,/' rows.csv >percent.csv
experiment bad 'path: percent.csv, target: y' "$(old first/models/m.yaml)"
ok "or with another unit" refused 'trained on bare numbers'
experiment first 'path: rows.csv, target: y' "$(old first/models/m.yaml)"
ok "and a run that would replace the model" refused 'part of the report'

done_testing
