#!/bin/sh
# Boosted trees against brute force and XGBoost, and as members of a run.
. "${srcdir:-.}/t/tap.sh"

# fit NAME DATA MODEL [LINE...]: runs one boosted model 'm' into the folder NAME.
fit() {
    name=$1
    printf 'data: {%s}\nmodels: [{name: m, type: boosting, %s}]\n' "$2" "$3" >"$name.yaml"
    shift 3
    printf '%s\n' "$@" >>"$name.yaml"
    grep -q ^report "$name.yaml" || echo 'report: {figures: []}' >>"$name.yaml"
    run "$name.yaml" -o "$name"
}
scores() { cell "$1/predictions.csv" score model=m; }
# apart A B: the largest difference between two files of numbers.
apart() { paste "$1" "$2" | awk 'NF != 2 { d = 1e9 } ($1 - $2) ^ 2 > d { d = ($1 - $2) ^ 2 } END { print NR ? sqrt(d) : 1e9 }'; }
whole='validation: {method: none}'

draws 'BEGIN { print "a,b,kind,w,site,day,y,event,grade"
    for (i = 0; i < 200; i++) {
        a = normal(); b = normal(); k = int(3 * uniform()); y = a + sin(3 * a) + a * b + k + normal() / 2
        printf "%.3f,%.3f,k%d,%d,s%d,%d,%.3f,%d,g%d\n", a, b, k, 1 + 3 * uniform(), i % 20, i, y, (y > 1), (y > 0) + (y > 2) } }' >d.csv
data='path: d.csv, features: [a, b, kind]'

# A leaf is -G / (H + l2), and the best split has the largest sum of G^2 / (H + l2).
awk -F, 'NR > 1 { n++; x[1, n] = $1; x[2, n] = $2; y[n] = $8; p += $8 / 200 }
    END { h = p * (1 - p)
        for (c = 1; c <= 2; c++) for (at = 1; at <= n; at++) {
            g = rows = 0
            for (i = 1; i <= n; i++) if (x[c, i] <= x[c, at]) { g += y[i] - p; rows++ }
            l = g / (rows * h + 4); r = -g / ((n - rows) * h + 4)
            if (rows >= 15 && n - rows >= 15 && g * (l - r) > best) { best = g * (l - r); C = c; A = at; L = l; R = r } }
        for (i = 1; i <= n; i++) printf "%.9f\n", log(p / (1 - p)) + (x[C, i] <= x[C, A] ? L : R) / 2 }' d.csv >want
fit stump 'path: d.csv, features: [a, b], target: event' \
    'trees: 1, depth: 1, learning_rate: 0.5, l2: 4, min_rows: 15, subsample: 1, column_share: 1, split_points: 255' "$whole"
scores stump >got
within "a stump is the best of all splits" "$(apart got want)" 0 1e-6

plain='subsample: 1, column_share: 1, split_points: 255'
frozen=$top/t/model/xgboost/rows.csv
for target in amount:regression event:classification; do
    fit peer "path: $frozen, features: [a, b, c], target: ${target%:*}" \
        "trees: 8, depth: 2, learning_rate: 0.3, l2: 2, min_rows: 1, $plain" "$whole" "task: ${target#*:}"
    scores peer >got
    cell "$frozen" "${target%:*}_score" >want
    within "a ${target#*:} with missing values has XGBoost's scores" "$(apart got want)" 0 1e-5
done

awk -F, '{ for (i = NR == 1 ? 1 : $4; i > 0; i--) print }' d.csv >copies.csv
fit weighted "$data, target: grade, weight: w, weight_kind: frequency" "trees: 10, $plain" "$whole"
fit copied 'path: copies.csv, features: [a, b, kind], target: grade' "trees: 10, $plain" "$whole"
for name in weighted copied; do
    run predict $name/models/m.yaml d.csv
    cell out score >$name.scores
done
within "a frequency weight counts as copies" "$(apart weighted.scores copied.scores)" 0 1e-5

run predict copied/models/m.yaml d.csv --explain 3
cell out score >want
for column in base contribution_1 contribution_2 contribution_3; do cell out $column >$column; done
paste base contribution_? | awk '{ printf "%.10f\n", $1 + $2 + $3 + $4 }' >got
within "with many classes the reasons add up to the score" "$(apart got want)" 0 1e-8

draws 'BEGIN { print "a,b,kind"
    for (line = 0; line < 30; line++) { b = normal(); for (a = -30; a < 30; a++) print a / 10 "," b ",k" line % 3 } }' >lines.csv
falls() {
    run predict "$1/models/m.yaml" lines.csv
    cell out score | awk 'NR % 60 != 1 { falls += $1 < last; rises += $1 > last } { last = $1 } END { print rises ? falls : "flat" }'
}
fit free "$data, target: y" 'trees: 40, min_rows: 3' "$whole" 'task: regression'
within "free trees go down in places" "$(falls free)" 20 1800
for seed in 1 2 3; do
    fit up "$data, target: y" 'min_rows: 3, monotone: {a: up}' "$whole" 'task: regression' "seed: $seed"
    is "monotone trees never do, with the seed $seed" "$(falls up)" 0
done
holds "the methods text tells of early stopping" up/methods.md "until the held-out loss stopped falling"
is "fits.csv counts the rounds" "$(cell up/fits.csv iterations model=m fold=all)" \
    "$(sed -n 's/^rounds: //p' up/models/m.yaml)"

head -n 151 d.csv >train.csv
sed 2,151d d.csv >test.csv
awk -F, -v OFS=, 'NR > 1 { $8 = 1 - $8 } 1' test.csv >flipped.csv
for name in test flipped; do
    fit $name 'path: train.csv, features: [a, b, kind], target: event' 'trees: auto' \
        "validation: {method: file, path: $name.csv}"
    scores $name >$name.scores
done
is "early stopping is blind to the held-out outcomes" "$(apart test.scores flipped.scores)" 0

fit slow "$data, target: event" 'learning_rate: 0.0001, depth: 1, tune: {folds: 2}' "$whole"
holds "the limit of rounds is reported" slow/findings.csv "not_converged,m,"

fit all "$data, target: event, weight: w, weight_kind: sampling" \
    'depth: [2, 3], learning_rate: 0.3, class_weight: balanced, calibrate: platt, threshold: f1' \
    'validation: {folds: 3, group: site}' 'report: {figures: [], analyses: [importance, effects]}'
within "trees rank well with groups and weights" "$(cell all/summary.csv roc_auc model=m)" 0.8 1
is "tuning.csv has the tuned key" "$(cell all/tuning.csv depth fold=all | tr '\n' ' ')" "2 3 "
within "shuffling the main column hurts" "$(cell all/importance.csv low model=m column=a)" 0.05 2
run all.yaml -o parts --shard 1/2
run all.yaml -o parts --shard 2/2
run all.yaml -o parts --resume
ok "shards change no byte" same_tables all parts

# A model from a file is scored anew for each cell, while the others take a faster way.
effects() {
    printf 'data: {%s, target: event}\nmodels: [%s]\n%s\n' "$data" "$2" "$whole" >"$1.yaml"
    echo 'report: {figures: [], analyses: [effects]}' >>"$1.yaml"
    run "$1.yaml" -o "$1"
    grep ^m, "$1/effects.csv" | cut -d, -f 5 >"$1.effects"
}
effects mix '{type: logistic, features: [a, kind], calibrate: platt},
    {type: boosting, features: [a, b], trees: 20}, {name: m, type: blend, of: [logistic, boosting]}'
effects kept '{name: m, type: saved, path: mix/models/m.yaml}'
within "a blend with trees has the same effects either way" "$(apart mix.effects kept.effects)" 0 1e-9

draws 'BEGIN { print "a,b,kind,y"
    for (i = 0; i < 110000; i++) { a = uniform(); b = uniform(); printf "%.4f,%.4f,k%d,%d\n", a, b, i % 300, uniform() < a * b } }' >large.csv
fit large 'path: large.csv, target: y' 'trees: 3' "$whole" 'report: {figures: [], analyses: [], predictions: false}'
run large.yaml -o one --threads 1
run large.yaml -o four --threads 4
ok "nor do threads, on many rows and levels" same_tables one four

draws 'BEGIN { print "same,empty,x,y"; for (i = 0; i < 60; i++) print "1," (i ? "" : 5) "," i "," (i % 30 ? 7 : 7.5) }' >flat.csv
fit flat 'path: flat.csv, target: y' 'trees: auto' 'task: regression'
run predict flat/models/m.yaml flat.csv
within "constant and empty columns do no harm" "$(cell out score row=9)" 7 7.1

refused() {
    sed "$1" stump/models/m.yaml >damaged.yaml
    run predict damaged.yaml d.csv
    [ $status -eq 2 ] && grep -q "^damaged.yaml.*$2" err
}
tree() { refused "/^trees:/{n;s|\".*\"|\"$1\"|;}" trees; }
ok "a tree with an unknown column is refused" tree '2=3 1/1 1/1'
ok "so is a bin too many" tree '0=3-256 1/1 1/1'
ok "and a missing child" tree '0=3 1/1'
ok "and a child too many" tree '0=3 1/1 1/1 1/1'
ok "and a tree that is too deep" tree "$(awk 'BEGIN { for (i = 0; i < 21; i++) printf "0=3 1/1 " }')1/1"
ok "and a round without a tree" refused 's/^rounds: 1/rounds: 2/' trees
ok "and cuts out of order" refused 's/cuts: \[/&9, /' cuts

done_testing
