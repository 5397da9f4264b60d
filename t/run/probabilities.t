#!/bin/sh
# The calibration metrics' limits against R, and the finding `miscalibrated` with its remedies.
. "${srcdir:-.}/t/tap.sh"

awk 'BEGIN { print "p,site,w,y"
    for (i = 0; i < 600; i++) { site = i % 30; x = (11 * i * i + 7 * i + 3) % 97 / 24 - 2.5
        luck = ((5 * i * i + 7 * i + 3) % 101 / 101 + site * 7 % 30 / 100) / 1.3
        printf "%.4f,%d,%.1f,%d\n", 1 / (1 + exp(-x)), site, 0.5 + i % 7 * 0.3, luck < 1 / (1 + exp(0.3 - x / 3)) } }' >given.csv
cat >given.yaml <<'END'
data: {path: given.csv, target: y}
validation: {method: none}
models:
  - {name: a, type: scores, column: p}
report: {figures: []}
END
# limits NAME METRIC LOW HIGH
limits() {
    got=$(for side in low high; do cell r/metrics.csv $side model=a "metric=$2"; done |
        awk '{ printf "%.4f ", $1 }')
    is "$1: $2" "$got" "$3 $4 "
}

# R 4: glm() with confint.default().
run given.yaml -o r
within "observed / expected" "$(cell r/summary.csv observed_expected model=a)" 0.8641330 0.8641331
limits "independent rows" observed_expected 0.7755 0.9629
limits "independent rows" calibration_slope 0.1995 0.5145
limits "independent rows" calibration_intercept -0.4843 -0.1099
holds "a slope far under 1" r/findings.csv "too extreme (calibration slope 0.36"
holds "the page has the table" r/index.html "Are the probabilities right?"

# R's survey package: svyratio() and svyglm(), with t on degf(). sandwich::vcovCL() agrees.
run given.yaml -o r --set validation.method=kfold --set validation.group=site \
    --set report.intervals=classic
limits groups observed_expected 0.7521 0.9929
limits groups calibration_slope 0.2115 0.5025
limits groups calibration_intercept -0.5672 -0.0271
# By hand in R: each site's sum of estfun() %*% vcov() is divided by 1 - its leverage.
run given.yaml -o r --set validation.method=kfold --set validation.group=site
limits "groups, with their leverage" calibration_slope 0.2063 0.5077
run given.yaml -o r --set data.weight=w --set data.weight_kind=sampling
limits "sampling weights" observed_expected 0.7953 1.0038
limits "sampling weights" calibration_slope 0.1843 0.5326
limits "sampling weights" calibration_intercept -0.4647 -0.0001
run given.yaml -o r --set data.weight=w --set data.weight_kind=sampling \
    --set validation.method=kfold --set validation.group=site --set report.intervals=classic
limits "sampled groups" observed_expected 0.7797 1.0238
limits "sampled groups" calibration_slope 0.1973 0.5196
limits "sampled groups" calibration_intercept -0.5039 0.0391

draws 'BEGIN { print "x,noise,drift,y"
    for (i = 0; i < 4000; i++) { y = i % 200 < 23
        print normal() + y "," normal() "," normal() + y + 2 * (i >= 3000) "," y } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
models:
  - {name: a, type: logistic, features: x}
report: {figures: []}
END
try() {
    run e.yaml -o r "$@"
    echo "status $status" >said
    grep '^miscalibrated' r/findings.csv >>said
}
quiet() { is "$1" "$(cat said)" "status 0"; }

try
quiet "a plain fit is calibrated"
try --set models.a.class_weight=balanced
holds "class weights inflate the probabilities" said "% on average, and 11.5% occur"
within "more than threefold" "$(cell r/summary.csv observed_expected model=a)" 0.26 0.30
holds "the first remedy is a threshold" said "'class_weight' shifts them, so put 'threshold: f1'"
try --set models.a.threshold=f1
quiet "which works"
try --set models.a.class_weight=balanced --set models.a.threshold=f1 --set models.a.calibrate=platt
quiet "and so does the second"
try --set models.a.resample=under
holds "resampling does the same harm" said "'resample' shifts them"
try --set models.a.l2=1000
holds "a heavy penalty makes them timid" said "too close to the average"
holds "and can be tuned" said "'l2: auto'"
try --set models.a.l2=auto
quiet "which works"
try --set models.a.features=noise
within "noise has a slope that is surely not 1" \
    "$(cell r/metrics.csv high model=a metric=calibration_slope)" -1000 1
quiet "but its probabilities are all near the base rate, and so are right"
try --set models.a.class_weight=balanced --set validation.method=none
quiet "a fit without held-out rows is not judged"
head -n 3001 d.csv >early.csv
sed 2,3001d d.csv >late.csv
try --set data.path=early.csv --set validation.method=file --set validation.path=late.csv \
    --set models.a.features=drift
holds "calibration is not advised against drift" said "differ from the training rows"

done_testing
