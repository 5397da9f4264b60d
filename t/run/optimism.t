#!/bin/sh
# The bootstrap of optimism: its values, what it draws, and the resamples that go wrong.
. "${srcdir:-.}/t/tap.sh"

# experiment NAME DATA MODELS [RESAMPLES [VALIDATION]]: runs it into the folder NAME.
experiment() {
    printf 'data: {%s}\nmodels: [%s]\nreport: {figures: [], analyses: optimism, resamples: %s}\nvalidation: {%s}\n' \
        "$2" "$3" "${4:-20}" "${5:-method: none}" >"$1.yaml"
    run "$1.yaml" -o "$1"
}
at() { cell "$1/optimism.csv" "$2" "metric=$3"; }
# near NAME GOT WANT MARGIN
near() { within "$1" "$2" "$(awk "BEGIN { printf \"%.9f\", $3 - $4 }")" "$(awk "BEGIN { printf \"%.9f\", $3 + $4 }")"; }

draws 'BEGIN { print "a,b,c,d,e,f,y,z"
    for (i = 0; i < 150; i++) {
        for (j = 0; j < 6; j++) printf "%.3f,", x[j] = normal()
        printf "%d,", uniform() < 1 / (1 + exp(0.5 - x[0] - x[1] / 2))
        printf "%.3f\n", x[0] + 2 * normal()
    } }' >six.csv
six='path: six.csv, target: y, ignore: z'

# The answers are those of rms 8.1.1: validate(lrm(y ~ a + ... + f), B = 3000), and the same for
# ols(z ~ ...). The margins are about four standard errors of 1,000 resamples.
experiment lrm "$six" logistic 1000
near "the apparent AUC is that of rms" "$(at lrm apparent roc_auc)" '1.575185185 / 2' 1e-7
near "and so is the Brier score" "$(at lrm apparent brier)" 0.182468221 1e-7
near "the AUC's optimism agrees" "$(at lrm optimism roc_auc)" '0.063474331 / 2' 0.005
near "the Brier score's agrees" "$(at lrm optimism brier)" -0.018440632 0.0025
near "the corrected slope agrees" "$(at lrm corrected calibration_slope)" 0.841038531 0.025
holds "the page reads the slope" lrm/index.html "too extreme for new rows"
holds "and says that nothing went wrong" lrm/index.html "All 1000 resamples were fitted"
experiment ols 'path: six.csv, target: z, ignore: y' linear 1000
near "the apparent R² is that of rms" "$(at ols apparent r2)" 0.26931463 1e-7
near "and its optimism agrees" "$(at ols optimism r2)" 0.0602320090 0.008

# Rows with weights of 1 to 3 and some gaps; and the same rows written out that many times.
awk -F, -v OFS=, 'NR == 1 { print $0, "w"; next } NR % 7 == 0 { $1 = "" } { print $0, NR % 3 + 1 }' six.csv >weighted.csv
awk -F, 'NR == 1 { print $0 ",who"; next } { for (i = 0; i < $9; i++) print $0 "," NR }' weighted.csv >copies.csv
experiment survey 'path: weighted.csv, target: y, ignore: z, weight: w, weight_kind: sampling' logistic
experiment groups 'path: copies.csv, target: y, ignore: [z, w]' logistic 20 'folds: 3, group: who'
near "a sampling weight acts as a group of copies" "$(at survey optimism brier)" "$(at groups optimism brier)" 1e-6
holds "the cross-validated value stands beside the others" groups/index.html "Cross-validated"
experiment counts 'path: weighted.csv, target: y, ignore: z, weight: w, weight_kind: frequency' logistic 500
experiment written 'path: copies.csv, target: y, ignore: [z, w, who]' logistic 500
near "a frequency weight acts as separate copies" "$(at counts optimism brier)" "$(at written optimism brier)" 0.003

# y is x, and where x is missing it is the mean of x. Only a resample's own mean spoils that fit.
printf '%s\n' x,y,w -3,-3,9 -1,-1,9 0,0,9 1,1,9 3,3,9 ,0,9 >gaps.csv
experiment gaps 'path: gaps.csv, target: y, weight: w, weight_kind: frequency' linear 50
within "each resample imputes anew" "$(at gaps optimism rmse | tr -d -)" 0.0001 1

experiment tuned "$six" '{type: logistic, l2: [1, 10], knots: 2, calibrate: platt}, svm' 25
is "a model without probabilities has the AUC alone" "$(cell tuned/optimism.csv metric model=svm)" roc_auc
run tuned.yaml -o shared --shard 1/2 --threads 1
run tuned.yaml -o shared --shard 2/2 --threads 3
run tuned.yaml -o shared --resume
ok "shards and threads change nothing" same_tables tuned shared

awk 'BEGIN { print "x,y,g"; for (i = 1; i <= 30; i++) print i / 7 "," (i == 25 || i == 29) "," i % 3 }' >rare.csv
experiment rare 'path: rare.csv, target: y, ignore: g' logistic 100
holds "resamples without a class are counted" rare/index.html "lacked a class (left out)"
holds "and so are separated ones" rare/index.html "separated the classes (kept"
holds "which is a finding" rare/findings.csv unstable_resamples
experiment swayed 'synthetic: {rows: 90, classes: 3, features: 4}' softmax 200
holds "a few separated ones that sway the log loss are pointed out" swayed/index.html "sway the result"
experiment hasty "$six" '{type: logistic, max_iterations: 1}'
holds "so are those that stop short" hasty/index.html "20 did not converge"
awk 'BEGIN { print "x,y,w"; for (i = 1; i <= 3; i++) print i "," i * i ",1" }' >three.csv
experiment three 'path: three.csv, target: y, weight: w, weight_kind: frequency' '{type: linear, l2: [1, 2]}' 100
holds "and those too small to tune on" three/index.html "could not be fitted (left out)"

experiment few 'path: rare.csv, target: y' '{type: logistic, l2: 1}' 20 'folds: 3, group: g'
holds "three groups are too few" few/index.html "at least five rows or groups"
experiment given "$six" '{type: scores, column: a}'
holds "given scores have no optimism" given/index.html "need no correction"
experiment wide 'synthetic: {rows: 60, features: 80}' '{type: logistic, l2: 1}'
holds "a model that memorises gets a warning" wide/index.html "probably still too good"

done_testing
