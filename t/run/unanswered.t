#!/bin/sh
# A row whose score is not a number gets no prediction, and stays out of the metrics.
. "${srcdir:-.}/t/tap.sh"

# The squares of a and b have coefficients of opposite signs, and both overflow in the last row.
draws 'BEGIN { print "two,three,size,a,b"
    for (i = 0; i < 300; i++) { a = normal(); b = normal(); z = a * a - b * b + normal()
        print (z > 0) "," (z > 1 ? "x" : z > -1 ? "y" : "z") "," z "," a "," b } }' >train.csv
head -n 61 train.csv >clean.csv
{ cat clean.csv && echo 1,x,0,1e200,1e200; } >later.csv

check() {
    for file in clean later; do
        cat >$file.yaml <<END
data: {path: train.csv, target: $1, features: [a, b]}
validation: {method: file, path: $file.csv}
models: [{name: m, degree: 2, $2}]
report: {figures: []}
END
        run $file.yaml -o $file
    done
    ok "$2: the metrics are those of the other rows" diff clean/metrics.csv later/metrics.csv
    is "the held-out row stands without a prediction" \
        "$(cell later/predictions.csv predicted model=m row=61)/$(cell later/predictions.csv row model=m row=61)" /61
    holds "a finding counts it" later/findings.csv 'not a number in 1 held-out row (first in row 61)'
    run predict later/models/m.yaml later.csv
    is "predict leaves its cells empty" "$(tail -n 1 out | tr -d ',\r')" 61
    holds "and counts it" err 'not a number in 1 row'
}
check two 'type: logistic'
check two 'type: svm, calibrate: isotonic'
check three 'type: softmax'
check three 'type: ovr, calibrate: platt'
check size 'type: linear'

done_testing
