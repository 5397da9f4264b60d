#!/bin/sh
# What a user sees of one extreme age: the same fit as with a merely large one, or a finding that
# names the column.
. "${srcdir:-.}/t/tap.sh"

# report_on AGE: the eighth row, a positive, gets that age.
report_on() {
    draws 'BEGIN { print "age,b,y"
        for (i = 0; i < 300; i++) { a = normal(); b = normal(); y = a + b + 1.5 * normal() > 0
            print (i == 7 ? "'"$1"'" : 50 + 10 * a) "," b "," (i == 7 ? 1 : y) } }' >d.csv
    run e.yaml -o "r$1"
}

cat >e.yaml <<END
data: {path: d.csv, target: y}
models:
  - {name: plain, type: logistic}
  - {name: lasso, type: logistic, l1: [1, 3], scale: false}
  - {name: firth, type: logistic, firth: true}
  - {name: margin, type: svm, scale: false}
report: {figures: []}
END
report_on 1000
report_on 1e15

estimate() { cell "$1/coefficients.csv" estimate "model=$2" term=age | cut -c1-7; }
for model in plain lasso firth; do
    within "$model: age keeps its effect" "$(estimate r1e15 $model)" 0.05 0.2
    is "$model: to five places" "$(estimate r1e15 $model)" "$(estimate r1000 $model)"
done
ok "the classes are not called separated" fails grep -q separation r1e15/findings.csv
holds "a solver that runs out of digits names the column" r1e15/findings.csv "'age' has values that dwarf"

done_testing
