#!/bin/sh
# The verdict says what the first model gains over simpler kinds, and only where tests can tell.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "x,z,site,y"
    for (i = 0; i < 1000; i++) { y = i % 2
        print (1 + y) * normal() "," normal() + y ",s" int(i / 2) % 4 "," y } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, features: [x, z]}
models:
  - {name: line, type: logistic}
  - {name: curve, type: logistic, degree: 2}
  - {name: bayes, type: naive_bayes}
report: {figures: [], rank_by: log_loss}
END
try() {
    run e.yaml -o r "$@"
    tr '\n' ' ' <out >said
}
silent() { ok "$1" fails grep -q simpler said; }
pair() { cell r/comparisons.csv "$1" model_a=line model_b=bayes metric=log_loss | awk '{ printf "%.3f", $1 }'; }

try
holds "a simpler model within noise is named" said "The simpler 'curve' is just as good as far as the tests can tell"
holds "and the gain over a simpler one yet is that of comparisons.csv" said \
    "Over 'line', the best model of a still simpler kind, 'bayes' gains $(pair difference) in log loss (95% interval $(pair low) to $(pair high))."
try --set models.curve.degree=1 --set models.curve.l2=1000
holds "a clear gain is over the best simple model" said "Over 'line', the best model of a simpler kind, 'bayes' gains"
try --set report.against=line
holds "under a comparator it is not called the best" said "Over 'line', a simpler kind of model, 'bayes' gains"
ok "and an untested model is not called as good" fails grep -q "simpler 'curve'" said
try --set 'models=[{name: ridge, type: logistic, l2: 1e-9}, {name: line, type: logistic}]'
holds "a tie" said "'line' is a simpler kind of model than 'ridge', and has the same log loss."
try --set models.curve.features=x --set models.bayes.features=x --set models.line.features=z
holds "the simplest model in first place is not doubted" said "does no better on these rows, so nothing speaks against the simpler 'line'."
try --set validation.method=none
silent "nor on the training rows"
try --set validation.group=site --set validation.folds=4
silent "nor with too few groups"

done_testing
