#!/bin/sh
# Learning curves: the rows of each share, the values, and what the page concludes.
. "${srcdir:-.}/t/tap.sh"

# experiment NAME DATA VALIDATION MODELS: runs it into the folder NAME.
experiment() {
    printf 'data: {%s}\nvalidation: {%s}\nmodels: [%s]\nreport: {figures: [], analyses: learning_curve}\n' \
        "$2" "$3" "$4" >"$1.yaml"
    run "$1.yaml" -o "$1"
}
column() { cell "$1/learning_curve.csv" "$2" "metric=$3" | paste -s -d ' ' -; }
at() { cell "$1/learning_curve.csv" "$2" "metric=$3" "share=$4"; }

# One fold in time trains on rows 1 to 100, where y is 0 up to row 60 and 1 after it. Each x has the
# same mean of y, so the fit is that mean: 1 on the latest 40 rows, and 4/7 on the latest 70.
awk 'BEGIN { print "day,x,y"; for (i = 1; i <= 200; i++) print i "," i % 2 "," (i > 100 ? 3 : i > 60) }' >days.csv
experiment days 'path: days.csv, target: y' 'method: time, column: day, folds: 1' linear
is "shares have their number of rows" "$(column days rows rmse)" "10 20 40 70 100"
within "in time they are the latest rows" "$(at days held_out rmse 0.4)" 1.999999 2.000001
within "so that 70 of them miss by 17/7" "$(at days held_out rmse 0.7)" 2.428571 2.428572
within "and their own error is the root of 12/49" "$(at days train rmse 0.7)" 0.494871 0.494872

draws 'BEGIN { print "who,w,x,y"
    for (i = 0; i < 140; i++) print int(i / 7) ",3," normal() + i % 2 "," i % 2 }' >groups.csv
experiment groups 'path: groups.csv, target: y, weight: w, weight_kind: frequency' 'folds: 2, group: who' \
    '{type: logistic, l2: auto}'
is "groups stay whole, and weights count as rows" "$(column groups rows f1)" " 42 84 147 210"
holds "one group is too few to tune on" groups/index.html "empty at 10% of the rows"

experiment wide 'synthetic: {rows: 600, features: 40, distance: 1.5}' 'folds: 5, repeats: 2' '{name: m, type: logistic, l2: 1}'
for metric in f1 log_loss; do
    is "the curve ends at the run's $metric" "$(at wide held_out $metric 1)" "$(cell wide/summary.csv $metric model=m)"
done
holds "many features on few rows want more" wide/index.html "more rows would probably help"
run wide.yaml -o shared --shard 1/2 --threads 1
run wide.yaml -o shared --shard 2/2 --threads 3
run wide.yaml -o shared --resume
ok "shards and threads change nothing" same_tables wide shared

experiment tall 'synthetic: {rows: 5000}' 'folds: 3' logistic
holds "two features on many rows do not" tall/index.html "unlikely to help much"
experiment none 'synthetic: {rows: 50}' 'method: none' logistic
holds "without held-out rows there is no curve" none/index.html "no rows are held out"

done_testing
