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
holds "over the runner-up" said "The lead of 'a' over 'b'"
holds "and over flagging every row, whose F1 is 2/3 with equal classes" said "against 0.667, is more than noise"
is "verdict.csv names the winner" "$(cell r/verdict.csv rank_by) $(cell r/verdict.csv best)" "f1 a"
holds "with its cost in rows" said "finds $(cell r/summary.csv tp model=a) of the 1,000 rows where y is '1', misses $(cell r/summary.csv fn model=a) and falsely flags $(cell r/summary.csv fp model=a)"
is "a clean, balanced experiment raises no finding" "$(codes)" ""

try --set models.b.features=twin --set models.b.threshold=0.49
holds "a lead within noise names none" said "No clear winner"
is "nor does verdict.csv" "$(cell r/verdict.csv best)" ""
try --set validation.method=none
holds "nor do scores on the training rows" said "No winner can be named"
try --set models.b.features=after
holds "a column that gives the target away is named" r/findings.csv "leakage_suspected,,after"
holds "in the verdict too" said "too good to be true"
try --set 'models.a.l2=[1000, 10000]'
is "a penalty at the end of its list" "$(codes)" "miscalibrated tuned_at_grid_edge "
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
holds "a wide lead on few positives wins" said "'a' is the best model"
ok "without a doubt" fails grep -q "rests on only" said
awk '{ print $0 "," (NR == 1 ? "site" : int(NR / 2) % 8) }' d.csv >eight.csv
try --set data.path=eight.csv --set validation.group=site
holds "a narrow one on few groups says how few" said "The win rests on only 8 held-out groups"

try --set models.a.threshold=1 --set models.b.threshold=1
holds "a model that only its threshold holds back is named" said "Yet 'a' orders the rows better than chance"
holds "with the remedy" said "so try 'threshold: f1'"
ok "which is never another metric" fails grep -q rank_by said
try --set models.a.threshold=0.9 --set models.b.threshold=0.9
holds "an F1 under that of flagging every row wins nothing" said "flagging every row needs no model and does better (0.667)"
is "and is a finding" "$(cell r/findings.csv model code=no_better_than_flagging_all)" a
try --set models.a.threshold=f1 --set models.b.threshold=0.9
is "which the advised threshold mends" "$(cell r/verdict.csv best) $(codes)" "a "
try --set 'models=[{name: a, type: logistic, features: weak, threshold: 0.39}]'
holds "a lead over that rule needs a test too" said "but flagging every row may be just as good"
try --set report.costs.fp=1 --set report.costs.fn=3
holds "costs are given as totals" said "1,000 for flagging every row and 3,000 for flagging no row"
try --set 'report.costs={fp: 1, fn: 20}' --set report.rank_by=log_loss
holds "a winner by log loss that costs more than using no model" r/findings.csv "yet costs more than flagging every row"
try --set 'report.costs={fp: 1, fn: 20}' --set report.rank_by=log_loss --set models.a.threshold=cost
is "is mended by the advised threshold" "$(cell r/findings.csv model code=no_better_than_flagging_all)" ""
try --set data.path=rare.csv --set models.a.class_weight=balanced --set models.b.threshold=1
holds "a first model's wrong probabilities are named" said "The probabilities of 'a' are wrong: it predicts"
ok "and no finding advises class weights" fails grep -q "try 'class_weight" r/findings.csv
try --set models.a.features=weak --set models.a.threshold=0.01 --set models.b.threshold=0.7
ok "accuracy is not said to mislead on equal classes" fails grep -q accuracy_misleads r/findings.csv

awk '{ print $0 "," (NR == 1 ? "site" : int(NR / 2) % 5) }' d.csv >five.csv
try --set data.path=five.csv --set validation.group=site
holds "five groups cannot tell" said "5 held-out groups are too few"
ok "which is no fault of a good model" fails grep -q no_better_than_baseline r/findings.csv
awk -F, -v OFS=, 'NR > 1 && NR % 50 == 0 { $1 = -999 } 1' d.csv >coded.csv
try --set data.path=coded.csv --set data.target=strong --set 'models=[{name: a, type: linear}]'
holds "a code for missing in the target is repeated" said "The target may hold a code for missing values"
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
is "and its lead in F1 over the baseline's 0 wins nothing" "$(cell r/verdict.csv best)" ""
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
holds "tuning that could compare nothing says so" r/findings.csv "no candidate has a finite AUC"

awk -F, -v OFS=, '{ print $0, (NR == 1 ? "w" : 0.5 + NR % 3), (NR == 1 ? "low" : -$1) }' d.csv >more.csv
try --set data.path=more.csv --set data.weight=w --set data.weight_kind=sampling
holds "survey weights count no rows, so errors are shares" said "% of the rows where y is '1', and falsely flags"
try --set data.path=more.csv --set 'models=[{name: a, type: scores, column: low}]'
holds "a reversed score is not sent for better features" r/findings.csv "every feature; its scores point the wrong way"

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
