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
holds "more folds than positives" r/findings.csv "rare_class_in_fold,,y,\"the held-out rows of 10 of the 60 folds"
try --set data.path=rare.csv --set data.positive=0
holds "F1 is not advised where the positive class is the majority" r/findings.csv "judge by balanced accuracy"
try --set data.path=rare.csv --set report.rank_by=roc_auc
holds "a win on few positives says so" said "With only 50 held-out rows of '1'"

try --set models.a.threshold=1 --set models.b.threshold=1
holds "a model that only its threshold holds back is named" said "Yet 'a' is ahead of the baseline by AUC"
try --set models.a.l2=0 --set models.b.features=strong --set models.b.minimizer=bfgs2 --set report.rank_by=log_loss
holds "two solvers of one problem tie" said "'a' ties with 'b' for first place"
try --set report.rank_by=precision
holds "a model without a value is named" said "leaves out the baseline, whose precision is undefined"
try --set report.rank_by=ks
holds "a lead without a test says why" said "cannot be tested by this metric without 'validation.repeats'"

draws 'BEGIN { print "strong,weak,sparse,part,y"
    for (i = 0; i < 60; i++) print normal() "," normal() "," (i < 4 ? i % 2 + i / 10 : "") "," i "," i % 2 }' >noise.csv
try --set data.path=noise.csv --set validation.method=column --set validation.column=part \
    --set models.b.threshold=0.3
is "noise has no skill, though leave-one-out makes the baseline always wrong" \
    "$(cell r/findings.csv model code=no_better_than_baseline | tr '\n' ' ')" "a b "
holds "and its lead in F1 is not called real" said "against 0, is no proof of skill"
try --set data.path=noise.csv --set validation.method=column --set validation.column=part \
    --set models.b.class_weight=balanced --set models.b.l2=1e4
within "there the baseline's log loss is ln(59/29)" "$(cell r/summary.csv log_loss model=baseline)" 0.710241 0.710242
within "which a coin toss beats on every row" "$(cell r/comparisons.csv p_value model_a=b metric=log_loss)" 0 1e-9
holds "without any skill" r/findings.csv "no_better_than_baseline,b"
draws 'BEGIN { print "strong,weak,site,y"
    for (i = 0; i < 400; i++) { y = uniform() < 0.2 + 0.2 * (i % 4)
        print normal() + 2 * y "," normal() "," i % 4 "," y } }' >sites.csv
try --set data.path=sites.csv --set validation.method=column --set validation.column=site \
    --set models.b.class_weight=balanced
is "sites that differ in prevalence lend noise no skill, and hide none" \
    "$(cell r/findings.csv model code=no_better_than_baseline)" b
awk -F, -v OFS=, 'NR > 1 && $3 < 3 { $4 = 0 } 1' sites.csv >one-site.csv
try --set data.path=one-site.csv --set validation.method=column --set validation.column=site \
    --set models.b.threshold=f1
is "a fit whose rows lack a class has no optimum" "$(cell r/fits.csv converged model=a fold=3)" false
holds "so its loss is in doubt" said "the losses of 'a' and 'b' depend on where the solver stopped"
is "and its threshold flags nothing" "$(cell r/fits.csv threshold model=b fold=3)" 1
try --set data.path=noise.csv --set models.b.features=sparse --set models.b.l2=1
is "four filled cells in order are no leak" "$status $(cell r/findings.csv column code=leakage_suspected)" "0 "
try --set data.path=noise.csv --set models.a.tune.metric=roc_auc --set models.a.tune.folds=60
holds "tuning that could compare nothing says so" r/findings.csv "no penalty has a finite AUC"

printf 's,y\n0.8,1\n0.2,0\n1,1\n0,0\n0.5,0\n0.5,1\n' >given.csv
cat >given.yaml <<'END'
data: {path: given.csv, target: y}
models: [{name: a, type: scores, column: s}, {name: b, type: scores, column: s, calibrate: isotonic}]
validation: {method: none}
report: {figures: []}
END
run given.yaml -o given
within "a given probability's raw score is its log-odds" "$(cell given/predictions.csv score model=a row=1)" 1.386294 1.386295
within "so rows on the right side cost no hinge loss" "$(cell given/summary.csv hinge_loss model=a)" 0.333333 0.333334
is "0 and 1 can be calibrated" "$(cell given/predictions.csv p_1 model=b | tr '\n' ' ')" "1 0 1 0 0.5 0.5 "

done_testing
