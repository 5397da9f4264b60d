#!/bin/sh
# Held-out rows cannot change what is learned, and noise stays noise.
. "${srcdir:-.}/t/tap.sh"

# table SPOILT: with 1, all but the first of part 1's rows get other cells and other answers.
table() {
    draws 'BEGIN { print "part,x,z,kind,note,y"
        for (i = 0; i < 240; i++) {
            y = uniform() < 0.3; x = normal() + y; z = i % 9 ? normal() : ""
            kind = "k" int(3 * uniform()); note = "w" int(6 * uniform() + 2 * y) " w" int(9 * uniform())
            if ('"$1"' && i % 3 == 0 && i > 0) { y = 1 - y; x = 50 * x + 7; z = ""; kind = "k9"; note = "w1 new" }
            print i % 3 + 1 "," x "," z "," kind "," note "," y } }'
}
cat >e.yaml <<'END'
data: {path: d.csv, target: y, text: note}
validation: {method: column, column: part}
models:
  - {name: tuned, type: logistic, l2: [0.1, 1, 10], resample: smote, calibrate: isotonic, threshold: f1}
  - {name: spline, type: logistic, features: [x, z, kind], knots: 2, class_weight: balanced}
  - {name: svm, type: svm, l2: 1, resample: under, calibrate: platt, threshold: {recall: 0.8}}
report: {figures: []}
END
for spoilt in 0 1; do
    table $spoilt >d.csv
    run e.yaml -o r$spoilt
    is "it runs" $status 0
    grep -h '^[a-z]*,1,1,' r$spoilt/fits.csv r$spoilt/tuning.csv >learned$spoilt
    grep '^[a-z]*,1,1,1,' r$spoilt/predictions.csv >>learned$spoilt
done
is "fold 1 has its fits, tuning and first row" "$(grep -c . learned0)" 11
ok "which other held-out rows do not change" diff learned0 learned1
ok "though those rows change the other folds" fails cmp r0/fits.csv r1/fits.csv

cat >noise.yaml <<'END'
data: {path: noise.csv, target: y}
models: [{name: all, type: logistic, l2: [1, 100, 10000], resample: smote, threshold: f1}]
report: {figures: []}
END
for seed in 1 2 3 4 5 6 7 8 9 10; do
    draws 'BEGIN { state = 7919 * '$seed'; for (j = 1; j <= 40; j++) printf "x%d,", j; print "y"
        for (i = 0; i < 400; i++) { for (j = 0; j < 40; j++) printf "%.3f,", normal(); print i % 8 == 0 } }' >noise.csv
    run noise.yaml -o noise
    cell noise/summary.csv roc_auc model=all >>aucs
    cat out >>verdicts
    cat noise/findings.csv >>findings
done
# The mean's standard error is about 0.02; SMOTE before the split would give over 0.7.
within "SMOTE, tuning and a chosen threshold find nothing in noise" \
    "$(awk '{ sum += $1 } END { print sum / 10 }' aucs)" 0.45 0.55
within "and the reports say so" "$(grep -c no_better_than_baseline,all findings)" 9 10
within "naming no winner, though F1 beats the baseline's 0" "$(grep -c '^No clear winner' verdicts)" 9 10

done_testing
