#!/bin/sh
# methods.md states what a run did and nothing else, and keeps users' names as text.
. "${srcdir:-.}/t/tap.sh"

# Of 100 rows, the last 4 have no outcome, and 8 of the others have no age.
draws 'BEGIN { print "age,*site*,lab_value,clinic,w,y"
    for (i = 1; i <= 100; i++) { y = i % 5 < 2
        print (i % 11 ? 50 + 9 * normal() + 4 * y : "") "," (uniform() < 0.5 ? "<b>" : "x") "," \
            normal() + y ",c" i % 24 "," 1 + i % 3 "," (i > 96 ? "" : y ? "case" : "control") } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, positive: case, features: [age, "*site*", lab_value]}
models: [{name: m, type: logistic}]
report: {figures: []}
END
says() { holds "it says: $1" r/methods.md "$1"; }
lacks() { ok "it lacks: $1" fails grep -E "$1" r/methods.md; }

run e.yaml -o r
says "96 rows from the file 'd.csv', after leaving out 4 rows with no outcome."
says "the event, 'case', occurred in $(grep -c 'case$' d.csv) rows"
says "missing in 'age' ($(grep -c '^,.*[a-z]$' d.csv) rows). A missing number was replaced by the mean"
says "with the reference '\\<b\\>' for '\\*site\\*'"
says "'lab_value'"
says "5-fold stratified cross-validation"
says "on the logit scale with Student's t (DeLong et al. 1988) for AUC"
says "Calibration curves"
says "McNemar's exact test"
says "- DeLong ER, DeLong DM"
lacks "Holm|Nadeau|Platt|penalty|weight|knot|groups"
holds "the page has the text, escaped" r/index.html "with the reference &#39;&lt;b&gt;&#39;"
holds "the file is runexp's" r/run.yaml methods.md

run e.yaml -o r --set data.missing=drop --set validation.group=clinic --set report.intervals=classic
says "88 rows from the file 'd.csv', after leaving out 4 rows with no outcome and 8 rows with a missing"
says "24 groups by 'clinic'"
says "cluster-robust"
says "the percentile bootstrap for F1"
lacks "replaced by the mean|McNemar|logit scale"

run e.yaml -o r --set 'data.features=[w]' --set 'models=[{name: m, type: logistic, degree: 3}]'
says "no estimate for 'w\\^3'"

run e.yaml -o r --set validation.method=none
says "apparent"
lacks "confidence intervals|paired tests|References"

cat >rich.yaml <<'END'
seed: 7
data: {path: d.csv, target: y, positive: case, features: [age, lab_value], weight: w, weight_kind: sampling}
validation: {folds: 3, repeats: 2}
models:
  - {name: m, type: logistic, rcs: {age: 3}, l2: [1, 10], calibrate: platt, threshold: youden}
  - {name: s, type: scores, column: lab_value, threshold: 0.5}
report: {figures: [], analyses: [table_one, importance]}
END
run rich.yaml -o r -j 1
says "sampling weights in 'w'"
says "restricted cubic spline with 3 knots for 'age'"
says "among 2 values from 1 to 10; the final fit took $(cell r/fits.csv l2 model=m fold=all)."
says "was a probability of $(cell r/fits.csv threshold model=m fold=all | awk '{ printf "%.4g", $1 }') in"
says "read from 'lab_value'. Its threshold was fixed at a score of 0.5."
says "corrected resampled t test (Nadeau and Bengio 2003)"
says "Holm's method"
says "standardised mean differences"
says "values were shuffled"
says "random seed 7"
lacks "Wald intervals|DeLong's test"
run rich.yaml -o threads -j 3
ok "threads change no byte" cmp r/methods.md threads/methods.md

done_testing
