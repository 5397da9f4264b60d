#!/bin/sh
# Given scores: their kind and direction, thresholds in their own units, and Platt's map of them.
. "${srcdir:-.}/t/tap.sh"

# Of the 25 pairs of an ill and a well row, the ill one has the lower hb in 22, and ties in 1.
# Cutting at 11.5 or at 13.25 gives the same Youden's index, 0.6, as does 12.25.
cat >blood.csv <<'END'
y,hb,share
1,9,0.1
1,10,0.2
1,11,0.3
1,12,0.4
1,13,0.7
0,12,0.4
0,12.5,0.6
0,13.5,0.8
0,14,0.85
0,15,0.9
END
cat >blood.yaml <<'END'
data: {path: blood.csv, target: y}
validation: {method: none}
models:
  - {name: low, type: scores, column: hb, direction: lower, threshold: 12}
  - {name: learned, type: scores, column: hb, direction: lower, threshold: youden}
  - {name: naive, type: scores, column: hb}
  - {name: other, type: scores, column: share, direction: lower, threshold: 0.7}
  - {name: share, type: scores, column: share, direction: lower, kind: score, threshold: 0.5}
report: {figures: []}
END
run blood.yaml -o r
is "an experiment on markers runs" $status 0
holds "the terminal gives the rule" out "'low' flags a row where hb < 12 (given)."
is "the AUC counts low values as positive" "$(cell r/summary.csv roc_auc model=low)" 0.9
is "a row on the threshold is negative" "$(cell r/summary.csv tp model=low)" 3
is "of tied cuts the one that flags fewest is learned" "$(cell r/fits.csv threshold model=learned fold=all)" 11.5
is "fits.csv has the inequality" "$(cell r/fits.csv positive_if model=learned fold=all)" '<'
is "thresholds.csv is in the column's units" "$(cell r/thresholds.csv recall model=low threshold=12)" 0.6
is "and so is the ROC curve" "$(cell r/roc.csv tpr model=low score=12)" 0.8
is "and the predictions" "$(cell r/predictions.csv score model=low row=1)" 9
is "a low probability is the other class's" "$(cell r/predictions.csv p_1 model=other row=1)" 0.9
is "and a row on its threshold is negative" "$(cell r/summary.csv tp model=other)" 4
is "in thresholds.csv too" "$(cell r/thresholds.csv recall model=other threshold=0.7)" 0.8
is "a score from 0 to 1 has no log loss" "$(cell r/summary.csv log_loss model=share)" ''
is "the page says which column it took for a probability" \
    "$(grep 'only because all lie' r/index.html | sed 's/<\/b>.*//; s/.*<b>//')" other

is "a learned threshold costs accuracy its interval" "$(cell r/metrics.csv low model=learned metric=accuracy)" ''
within "but not the AUC" "$(cell r/metrics.csv low model=learned metric=roc_auc)" 0.1 0.9
is "and only the AUC is tested" "$(grep '^learned,baseline' r/comparisons.csv | cut -d, -f3)" roc_auc
is "a default threshold below all scores is found" "$(cell r/findings.csv model code=threshold_outside_scores)" naive
is "each marker has a threshold axis of its own" \
    "$(grep -o 'Threshold on [a-z ]*' r/figures/thresholds.gp | sort -u | cut -d' ' -f3- | paste -sd, -)" \
    'hb,share,the probability'

run predict r/models/low.yaml blood.csv
is "the saved model flags the same rows" "$(cell out row predicted=1 | xargs)" '1 2 3'
holds "it needs format 2" r/models/low.yaml 'format: 2'
holds "and one that needs nothing new stays in format 1" r/models/naive.yaml 'format: 1'
run blood.yaml -o refused --set models.low.kind=probability
holds "a probability must lie from 0 to 1" err 'holds 9 in row 1, which is no probability'

# Each probability comes true in exactly its share of 1,000 rows.
awk 'BEGIN { print "y,p"; split("10 200 500 900", ill, " ")
             for (k = 1; k <= 4; k++) for (i = 0; i < 1000; i++) print (i < ill[k]) "," ill[k] / 1000 }' >exact.csv
cat >exact.yaml <<'END'
data: {path: exact.csv, target: y}
validation: {method: none}
models:
  - {name: mapped, type: scores, column: p, calibrate: platt}
  - {name: right, type: scores, column: p}
  - {name: wrong, type: scores, column: p, direction: lower}
report: {figures: []}
END
run exact.yaml -o e
is "a reversed score is found" "$(cell e/findings.csv model code=score_reversed)" wrong
printf 'p\n0.01\n0.9\n0\n' >new.csv
run predict e/models/mapped.yaml new.csv
within "Platt's map leaves a small calibrated probability" "$(cell out p_1 row=1)" 0.0098 0.0105
within "and a large one" "$(cell out p_1 row=2)" 0.898 0.902
within "and takes 0 as one in a million" "$(cell out p_1 row=3)" 0.0000009 0.0000012

# Each of 30 sites has one missed positive, one false alarm and one rightly passed row.
awk 'BEGIN { print "site,y,p"; for (s = 0; s < 30; s++) print s ",1,0\n" s ",0,0.9\n" s ",0,0.1" }' >sites.csv
cat >sites.yaml <<'END'
data: {path: sites.csv, target: y}
validation: {method: none, group: site}
models: [{name: m, type: scores, column: p}]
report: {figures: []}
END
run sites.yaml -o g
within "no hit in 30 groups has Wilson's upper limit, t^2 / (30 + t^2)" \
    "$(cell g/metrics.csv high model=m metric=f1)" 0.1223 0.1224
holds "the page explains an infinite log loss" g/index.html "A log loss is infinite"

# Long enough to be averaged, and searched for a fault, in several pieces.
awk 'BEGIN { print "y,s"; for (i = 0; i < 70000; i++) print i % 2 "," i }' >long.csv
cat >long.yaml <<'END'
data: {path: long.csv, target: y}
validation: {method: none}
models: [{name: m, type: scores, column: s}]
report: {figures: [], predictions: false}
END
run long.yaml -o long
holds "the mean of many scores counts each once" long/models/m.yaml "training_means: [34999.5]"

done_testing
