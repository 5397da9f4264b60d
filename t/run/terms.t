#!/bin/sh
# Which terms a report lists, and in what order.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "celsius,fahrenheit,y"
    for (i = 0; i < 60; i++) print i % 20 "," 32 + 1.8 * (i % 20) "," (uniform() < (i % 20) / 20) }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, features: [fahrenheit, celsius]}
models: [{type: logistic}]
report: {figures: []}
END
run e.yaml -o r
is "terms follow data.features" "$(cell r/coefficients.csv term | tr '\n' ' ')" "(intercept) fahrenheit celsius "
holds "so the twin listed later is dropped" r/findings.csv collinear,logistic,celsius

awk 'BEGIN { for (i = 0; i < 40; i++) print i % 2, 1 + i % 3 ":1 500000:" i }' >d.svm
echo '{data: {path: d.svm}, models: [{type: logistic, l2: 1}], report: {figures: []}}' >e.yaml
run e.yaml -o r
is "a wide file lists only the indices that it has" \
    "$(cell r/coefficients.csv term | tr '\n' ' ')" "(intercept) 1 2 3 500000 "

done_testing
