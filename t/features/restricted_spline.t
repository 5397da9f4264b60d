#!/bin/sh
# Restricted cubic splines and the tests of non-linearity agree with R: lrm, ols, robcov and anova of
# the package rms, and anova of nested glm and lm fits for powers and B-splines.
. "${srcdir:-.}/t/tap.sh"
. "$top/t/patients.sh"

# fit DATA-KEYS MODEL-KEYS...: one model for each further argument, named m1, m2 and so on.
fit() {
    printf 'data: {features: [age, dose], %s}\n' "$1" >run.yaml
    printf 'validation: {method: none, %s}\nreport: {figures: []}\nmodels:\n' "$grouping" >>run.yaml
    shift
    number=0
    for keys; do echo "  - {name: m$((number += 1)), $keys}" >>run.yaml; done
    run run.yaml -o r
}
plain='path: rows.csv, target: y' grouping=
curvature() { cell r/terms.csv statistic "model=$1" 'column=age (non-linear)'; }
term() { cell r/coefficients.csv "$2" model=m1 "term=$1"; }
knots() { sed -n 's/^ *knots: \[\(.*\)\]/\1/p' "r/models/$1.yaml" | tr -d , | xargs printf '%.4f\n' | xargs; }

fit "$plain" 'type: logistic, rcs: {age: 4}' 'type: logistic, knots: {age: 2}' \
    'type: logistic, degree: {age: 3}' 'type: logistic, rcs: {age: 3}' 'type: logistic, rcs: {age: 7}' \
    'type: logistic, features: [age, sex], rcs: 4, terms: [age*sex]'
is 'four knots' "$(knots m1)" '32.0950 46.0650 63.7000 77.8150'
is 'three knots' "$(knots m4)" '34.0000 55.6500 76.0200'
is 'seven knots' "$(knots m5)" '31.1000 38.2150 45.7325 55.6500 64.0675 72.7850 78.9000'
holds 'the page states them' r/index.html 'knots at 32.095, 46.065, 63.7 and 77.815.'
close_to 'the linear term' "$(term age estimate)" -0.12432537
close_to 'the first cubic term' "$(term "age'" estimate)" 0.20420627
close_to 'the standard error of the second' "$(term "age''" std_error)" 0.35215426
close_to 'the likelihood ratio of the spline against a line' "$(curvature m1)" 77.252474
close_to 'that of B-splines' "$(curvature m2)" 78.715372
close_to 'that of powers' "$(curvature m3)" 76.815434
close_to 'that beside a product' "$(curvature m6)" 74.133605

printf 'age,dose\n20,1\n55,1\n' >new.csv
run predict r/models/m1.yaml new.csv --explain 2
close_to 'a saved model predicts below its knots' "$(cell out p_1 row=1)" 0.90184363
close_to 'and between them' "$(cell out p_1 row=2)" 0.27659089
is 'a spline is one reason' "$(cell out reason_1 row=1) $(cell out reason_2 row=1)" 'age dose'

fit "$plain" 'type: logistic, features: [age, flag], rcs: 4'
is 'a 0/1 column stays a line' "$(cell r/terms.csv column | tr '\n' ,)" 'age,age (non-linear),flag,'
holds 'and the page says so' r/index.html 'stays a line'

fit 'path: rows.csv, target: level' 'type: linear, rcs: {age: 5}' 'type: linear, knots: {age: 2}'
close_to 'the F test' "$(curvature m1)" 77.605798
close_to 'the F test of B-splines' "$(curvature m2)" 58.325871
grouping='group: clinic'
fit "$plain" 'type: logistic, rcs: {age: 4}'
grouping=
close_to "the sandwich's test" "$(curvature m1)" 25.315446
# Without an inner knot, B-splines span the same functions as the powers up to 3.
awk -F, -v OFS=, 'NR > 1 && $3 > 50 { $3 = 50 } 1' rows.csv >capped.csv
fit 'path: capped.csv, target: y' 'type: logistic, firth: true, knots: {age: 1}' \
    'type: logistic, firth: true, degree: {age: 3}' 'type: logistic, rcs: {age: 5}'
close_to "Firth's test does not depend on the basis" "$(curvature m1)" "$(curvature m2)"
is 'equal knots are merged' "$(knots m3)" '32.0950 43.1175 50.0000'

awk -F, '{ for (i = 0; i < (NR > 1 ? $8 : 1); i++) print }' rows.csv >copies.csv
fit 'path: copies.csv, target: y' 'type: logistic, rcs: 5'
copied=$(knots m1)
fit "$plain, weight: w" 'type: logistic, rcs: 5'
is 'weights count as copies' "$(knots m1)" "$copied"
awk -F, -v OFS=, '1; NR > 1 { $3 = ""; print }' rows.csv >gaps.csv
fit 'path: gaps.csv, target: y' 'type: logistic, rcs: {age: 4}'
is 'missing values move no knot' "$(knots m1)" '32.0950 46.0650 63.7000 77.8150'

fit "$plain" 'type: logistic, rcs: 4, knots: {dose: 2}'
holds 'a column takes one kind of spline' err 'both `rcs` and `knots` curve "dose"'
fit "$plain" 'type: logistic, rcs: {age: 4}, degree: 2'
holds 'and no powers beside it' err 'both `rcs` and `degree` curve "age"'
fit "$plain" 'type: logistic, rcs: 2'
is 'two knots are refused' $status 2

done_testing
