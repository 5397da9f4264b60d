#!/bin/sh
# The verdict claims what the tests support, and each finding about results has its trigger.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "strong,weak,twin,after,y"
    for (i = 0; i < 2000; i++) { y = i % 2; x = normal() + 2 * y
        print x "," normal() + 0.7 * y "," x + 0.05 * normal() "," normal() + 9 * y "," y } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
models:
  - {name: a, type: logistic, features: strong, l2: auto}
  - {name: b, type: logistic, features: weak}
report: {figures: []}
END
try() {
    run e.yaml -o r "$@"
    tr '\n' ' ' <out >said
}
codes() { cell r/findings.csv code | sort -u | tr '\n' ' '; }

try
holds "a clear lead names a winner" said "'a' is the best model by F1"
holds "over the runner-up" said "Its lead over the runner-up 'b'"
holds "and the baseline" said "Its lead over the baseline"
holds "with its cost in rows" said "finds $(cell r/summary.csv tp model=a) of the 1,000 rows where y is '1', misses $(cell r/summary.csv fn model=a) and falsely flags $(cell r/summary.csv fp model=a)"
is "a clean, balanced experiment raises no finding" "$(codes)" ""

try --set models.b.features=twin --set models.b.threshold=0.49
holds "a lead within noise names none" said "No clear winner"
try --set validation.method=none
holds "nor do scores on the training rows" said "No winner can be named"
try --set models.b.features=after
holds "a column that gives the target away is named" r/findings.csv "leakage_suspected,,after"
holds "in the verdict too" said "too good to be true"
try --set 'models.a.l2=[1000, 10000]'
is "a penalty at the end of its list" "$(codes)" "tuned_at_grid_edge "
try --set models.b.max_iterations=1
holds "a fit that is cut short" r/findings.csv "not_converged,b"
try --set 'models.b.threshold={precision: 1}' --set models.b.l2=1e9 --set models.b.features=weak
is "a threshold rule runs on nearly constant scores" $status 0

awk -F, 'NR == 1 || $5 == 0 || NR % 40 == 1' d.csv >rare.csv
try --set data.path=rare.csv
is "rare positives" "$(codes | sed 's/no_better_than_baseline //')" "accuracy_misleads imbalance "
try --set data.path=rare.csv --set validation.folds=60
holds "more folds than positives" r/findings.csv rare_class_in_fold

done_testing
