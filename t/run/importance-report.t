#!/bin/sh
# Importance in a whole run: what the page says, repeats, and the same bytes however the work is cut.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN {
    print "y,strong,twin,other,noise"
    for (i = 0; i < 300; i++) {
        x = normal(); z = normal()
        print (2 * x + z + normal() > 0) "," x "," x + 0.3 * normal() "," z "," normal()
    }
}' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
models: [{name: m, type: logistic}, {name: s, type: svm}, {name: given, type: scores, column: noise}]
report: {figures: [], analyses: [importance]}
END
of_other() { cell "$1/importance.csv" "$2" model=m column=other; }

run e.yaml -o one -j 1
is 'the most important column comes first' "$(cell one/importance.csv column model=m | head -n 1)" strong
is 'without probabilities the AUC counts' "$(cell one/importance.csv metric model=s | sort -u)" roc_auc
holds 'the page names what the model relies on' one/index.html 'relies most on'
ok 'and the columns that stand in for each other' grep -q 'stand in for each other: [^ ]*strong[^ ]* and [^ ]*twin' one/index.html
holds 'given scores are left out' one/index.html 'the columns behind them are unknown'
holds 'the figure has a panel for each metric' one/figures/importance.gp 'Fall in AUC'

run e.yaml -o three -j 3
ok 'threads change nothing' same_tables one three
run e.yaml -o parts --shard 1/2
run e.yaml -o parts --shard 2/2
run e.yaml -o parts --resume
ok 'nor do shards' same_tables one parts

run e.yaml -o repeated --set validation.repeats=4
within 'repeats do not narrow the interval' "$(awk "BEGIN { print ($(of_other repeated high) - \
$(of_other repeated low)) / ($(of_other one high) - $(of_other one low)) }")" 0.8 1.25

run e.yaml -o own --set validation.method=none
is 'on the training rows there is no interval' "$(of_other own low)" ''
holds 'and the page warns' own/index.html 'a column of noise can seem to help'

head -n 31 d.csv >few.csv
run e.yaml -o single --set data.path=few.csv --set validation.folds=30
holds 'leave-one-out has nothing to shuffle' single/index.html 'each fold holds out one row'

draws 'BEGIN { for (i = 0; i < 60; i++) print i % 2, 1 + i % 7 ":1", 5000 + 37 * i ":1" }' >wide.svm
cat >wide.yaml <<'END'
data: {path: wide.svm, format: libsvm}
models: [{type: logistic, l2: 1}]
report: {figures: [], analyses: [importance]}
END
run wide.yaml -o wide
holds 'wide sparse input is left out' wide/index.html 'too many to shuffle one by one'

cat >twins.yaml <<'END'
data: {synthetic: {rows: 300}}
models:
  - {name: a, type: logistic}
  - {name: b, type: logistic, threshold: 0.3}
  - {name: c, type: logistic, l2: 1}
report: {analyses: [importance], figures: []}
END
run twins.yaml -o twins
is 'only a model with the same importances is not described again' \
    "$(grep -o 'What is said of[^.]*' twins/index.html | sed 's/&#39;//g')" \
    'What is said of a holds for b too'

# Shuffling x raises the RMSE from 1 to the root of 3. The trees can afford a third of the rows.
draws 'BEGIN {
    print "y,x,z"
    for (i = 0; i < 150000; i++) { x = normal(); print x + normal() "," x "," normal() }
}' >long.csv
cat >long.yaml <<'END'
task: regression
data: {path: long.csv, target: y}
validation: {folds: 2}
models: [{name: line, type: linear}, {name: trees, type: boosting, trees: 80, subsample: 0.2}]
report: {figures: [], analyses: [importance], predictions: false}
END
run long.yaml -o long
of_x() { cell long/importance.csv "$2" "model=$1" column=x; }
within 'a sample of many rows gives the true importance' "$(of_x trees value)" 0.7 0.76
within 'with the interval of the rows that were used' "$(awk "BEGIN { print ($(of_x trees high) - \
$(of_x trees low)) / ($(of_x line high) - $(of_x line low)) }")" 1.5 2

done_testing
