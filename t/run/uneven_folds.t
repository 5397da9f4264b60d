#!/bin/sh
# The AUC of all folds' rows together, and the finding `uneven_folds`.
. "${srcdir:-.}/t/tap.sh"

# The two small sites are ranked perfectly, and the large one is not.
awk 'BEGIN { print "s,t,site,like,y"
    for (i = 0; i < 400; i++) { y = (5 * i * i + 7 * i + 3) % 101 < 40; site = i < 40 ? i % 2 : 2
        s = (11 * i * i + 7 * i + 3) % 97 + (site < 2 ? 100 * y - 40 : 15 * y)
        print s "," (23 * i * i + 7 * i + 3) % 97 + 10 * y "," site "," i % 3 "," y } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
validation: {method: column, column: site}
models:
  - {name: a, type: scores, column: s}
  - {name: b, type: scores, column: t}
report: {figures: [], intervals: classic, rank_by: roc_auc_pooled}
END
pooled() { cell r/metrics.csv "$1" "model=$2" metric=roc_auc_pooled; }
rounded() { awk '{ printf "%.6f", $1 }'; }

# R's pROC: ci.auc() and roc.test() on all rows.
run e.yaml -o r
is "the pooled AUC" "$(pooled value a | rounded)" 0.676422
is "its lower limit" "$(pooled low a | rounded)" 0.622328
is "its upper limit" "$(pooled high a | rounded)" 0.730516
is "its paired test" \
    "$(cell r/comparisons.csv p_value model_a=a model_b=b metric=roc_auc_pooled | rounded)" 0.001783
is "the baseline's" "$(pooled value baseline)" 0.5
holds "the finding gives the sizes" r/findings.csv "the folds hold from 20 to 360 rows"
holds "and both AUCs" r/findings.csv "'a' has 0.872 as that mean, and 0.676 on all rows together"

run e.yaml -o r --set validation.column=like
is "even folds raise nothing" "$status $(grep -c uneven_folds r/findings.csv)" "0 0"
is "and given scores pool to the same AUC" "$(pooled value a | rounded)" 0.676422
run e.yaml -o r --set validation.column= --set validation.method=none --set report.intervals=
is "in one fold it is the AUC, with the same interval" "$status $(pooled low a)" \
    "0 $(cell r/metrics.csv low model=a metric=roc_auc)"

done_testing
