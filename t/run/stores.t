#!/bin/sh
# How numbers are stored changes no byte of a table or a figure.
. "${srcdir:-.}/t/tap.sh"

# Long enough for fixed point, which a numeric mark for gaps then rules out.
draws 'BEGIN { print "a,b,c,d,e,w,y"
    for (i = 0; i < 9000; i++) {
        a = normal(); b = normal()
        printf "%.4f,%.2f,%d,%.6f,%.3f,%.1f,%d\n", a, 900 + 50 * b, 1e5 * normal(), uniform(),
            normal(), 0.5 + uniform(), (a - b + normal() > 2) } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, weight: w}
validation: {folds: 2}
models:
  - {name: plain, type: logistic}
  - {name: path, type: logistic, l2: [1, 100]}
  - {name: spline, type: logistic, features: [a, b], knots: 2}
  - {name: curve, type: logistic, features: [a]}
  - {name: given, type: scores, column: d}
report: {figures: []}
END
run e.yaml -o fixed
is 'it runs' $status 0
run e.yaml -o doubles --set 'data.missing_values=[-12345678]'
rm -r fixed/models doubles/models # they name the mark
ok 'fixed point and doubles give the same tables' same_tables fixed doubles
ok 'and figures' diff -r fixed/figures doubles/figures

done_testing
