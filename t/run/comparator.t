#!/bin/sh
# `report.against`: its pairs, its verdict, and its likelihood-ratio tests. The expected statistics
# are those of R's anova() on glm and lm fits, and of nnet::multinom, on the rows that are
# complete in the columns used.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "age,months,marker,stage,site,copies,y,kind,size"
    for (i = 0; i < 400; i++) { age = int(60 + 10 * normal()); m = sprintf("%.2f", normal())
        z = (age - 60) / 10 + 0.8 * m; y = uniform() < 1 / (1 + exp(-z)); size = z + 2 * normal()
        printf "%d,%d,%s,%s,%d,%d,%d,%s,%.2f\n", age, 12 * age, i % 20 ? m : "", "s" (i % 3), i % 40,
            1 + i % 2, y, (size < -1 ? "a" : size < 1 ? "b" : "c"), size } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, missing: drop}
models:
  - {name: more, type: logistic, features: [age, marker]}
  - {name: usual, type: logistic, features: age}
  - {name: staged, type: logistic, features: [months, age, stage]}
  - {name: cubic, type: logistic, features: months, degree: 3}
  - {name: spline, type: logistic, features: age, knots: 3}
  - {name: alone, type: logistic, features: [marker, stage]}
report: {figures: [], against: usual, rank_by: roc_auc}
END
try() {
    run e.yaml -o r "$@"
    tr '\n' ' ' <out >said
}
ratio() { cell r/comparisons.csv "$2" metric=deviance model_a="$1"; }
tested() { cell r/comparisons.csv model_a metric=deviance | tr '\n' ' '; }
two() { try --set "models=[{name: usual, type: $1, features: age}, {name: more, type: $1, features: [age, $2]}]" --set report.rank_by= --set data.target="$3"; }

try
is "the comparator is the second of every pair" "$(cell r/comparisons.csv model_b | sort -u)" usual
is "Holm's method counts its six pairs" "$(cell r/comparisons.csv p_value metric=log_loss | sort -g | awk 'NR == 1 { printf "%.3g", 6 * $1 }')" \
    "$(cell r/comparisons.csv p_adjusted metric=log_loss | sort -g | awk 'NR == 1 { printf "%.3g", $1 }')"
is "polynomials and splines hold the line, under any name" "$(tested)" "more staged cubic spline "
within "the χ² of a marker" "$(ratio more statistic)" 65.7889 65.7890
within "and its p-value" "$(ratio more p_value)" 5.018e-16 5.020e-16
within "a collinear term is no degree of freedom" "$(ratio staged p_value)" 0.73966 0.73967
within "a cubic adds two" "$(ratio cubic p_value)" 0.75131 0.75132
holds "the page says why a model has no such test" r/index.html "'alone' has no likelihood-ratio test: it lacks"
holds "the verdict claims no lead that is untested" said "and beats 'usual'; its lead over the other models is untested"
is "nor does verdict.csv" "$(cell r/verdict.csv best)" ""
holds "it gives the difference" said "Against 'usual', 'more' changes the AUC by +$(cell r/comparisons.csv difference metric=roc_auc model_a=more | awk '{ printf "%.3f", $1 }') (95% interval"

run e.yaml --shard 1/2 -o s
run e.yaml --shard 2/2 -o s
run e.yaml --resume -o s
ok "stored fits give the same tests" same_tables r s

try --set report.against=more
holds "a comparator that beats all is the best" said "'more' is the best model"
try --set report.against=spline --set models.more.knots=5
is "a spline holds none with other knots" "$(tested)" ""
try --set models.more.rcs=4
within "a restricted spline holds the line" "$(ratio more statistic)" 68.1386 68.1387
try --set data.weight=copies
within "frequency weights count rows" "$(ratio more statistic)" 86.6373 86.6375
try --set data.weight=copies --set data.weight_kind=sampling
is "sampling weights rule the test out" "$status $(tested)" "0 "
try --set validation.group=site
is "so do groups" "$status $(tested)" "0 "
try --set models.more.firth=true --set models.staged.l2=1 --set models.cubic.class_weight=balanced
is "and penalties and class weights" "$(tested)" "spline "
try --set validation.method=none
is "it needs no held-out rows" "$(cell r/comparisons.csv metric | sort -u)" deviance

two logistic marker y
holds "one model that beats the comparator is the best" said "'more' is the best model"
two softmax marker kind
within "softmax has a degree of freedom for each further class" "$(ratio more p_value)" 3.972e-11 3.974e-11
two linear stage size
within "the χ² of a regression" "$(ratio more statistic)" 1.97260 1.97261
within "has the F test's p-value" "$(ratio more p_value)" 0.376649 0.376650

head -n 101 d.csv >second.csv
try --set 'validation={method: file, path: second.csv}'
holds "a second file has no part in the likelihood ratio" said "On the development rows, the further"
holds "nor in the coefficients, as their figure says" r/figures/coefficients.gp "Fitted on the development rows"

try --set report.against=usal
holds "an unknown name is refused" err "did you mean usual?"

done_testing
