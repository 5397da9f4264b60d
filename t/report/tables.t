#!/bin/sh
# The files of a report, on scores whose metrics can be counted by hand.
. "${srcdir:-.}/t/tap.sh"

header() { head -n 1 "$1" | tr -d '\r'; }
files() { (cd "$1" && find . -type f | sed 's|^\./||' | LC_ALL=C sort); }

cat >given.csv <<'END'
row,name,id_row,y,risk
007,"Kim, Ann",a,no,0.1
008,=cmd,b,no,0.6
009,nobody,c,,0.5

010,"say ""hi""",d,yes,0.4
011,,e,yes,0.9
END
cat >given.yaml <<'END'
data: {path: given.csv, target: y, id: [row, name, id_row]}
models: [{name: '@risk', type: scores, column: risk}]
report: {figures: []}
END
run given.yaml -o given
is 'it runs' $status 0
is 'id columns follow the answers, and yield where names clash' "$(header given/predictions.csv)" \
    model,repeat,fold,row,actual,predicted,score,p_no,p_yes,id_id_row,name,id_row
is 'rows keep their numbers, and ids their text' \
    "$(grep risk given/predictions.csv | tr -d '\r' | cut -d, -f1,4-6,8-)" \
    "'@risk,1,no,no,0.9,0.1,007,\"Kim, Ann\",a
'@risk,2,no,yes,0.4,0.6,008,'=cmd,b
'@risk,4,yes,no,0.6,0.4,010,\"say \"\"hi\"\"\",d
'@risk,5,yes,yes,0.1,0.9,011,,e"
is 'summary.csv' "$(cell given/summary.csv roc_auc "model='@risk")" 0.75
is 'an undefined value is an empty cell' "$(cell given/summary.csv mcc model=baseline)" ''
is 'confusion.csv' "$(cell given/confusion.csv count "model='@risk" | xargs)" '1 1 1 1'
is 'roc.csv starts at the origin' "$(cell given/roc.csv fpr "model='@risk" | xargs)" '0 0 0.5 0.5 1'
is 'and rises' "$(cell given/roc.csv tpr "model='@risk" | xargs)" '0 0.5 0.5 1 1'
is 'pr.csv' "$(cell given/pr.csv precision "model='@risk" | xargs)" '1 0.5 0.666666666667 0.5'
is 'every line ends in CRLF' "$(cat given/*.csv | grep -vc "$(printf '\r')\$")" 0
is 'run.yaml lists every file' \
    "$(sed -n '/^files:/,$s/^  - //p' given/run.yaml | tr -d '"' | LC_ALL=C sort)" "$(files given)"
holds "and the input's size" given/run.yaml "bytes: $(($(wc -c <given.csv)))"
for table in loss tuning coefficients terms diagnostics; do
    ok "$table.csv does not apply" test ! -e given/$table.csv
done

cat >fitted.yaml <<'END'
data: {synthetic: {shape: blobs, rows: 20000, features: 2, distance: 1}}
validation: {folds: 3, repeats: 2}
models:
  - {name: plain, type: logistic}
  - {name: tuned, type: logistic, l2: [1, 10], tune: {folds: 2}}
report: {figures: []}
END
run fitted.yaml -o fitted -j 1
while read -r table columns; do
    is "the columns of $table.csv" "$(header "fitted/$table.csv" | tr , ' ')" "$columns"
    is 'fill every row' "$(awk -F, '{ print NF }' "fitted/$table.csv" | sort -u | wc -l)" 1
done <<'END'
metrics model metric class value low high fold_mean fold_sd folds
folds model repeat fold metric class value
confusion model actual predicted count
roc model class repeat fold score fpr tpr
pr model class repeat fold score recall precision
thresholds model threshold accuracy precision recall specificity f1 net_benefit cost positive_if
calibration model class bin rows predicted observed
loss model iteration train_loss test_loss objective gradient_norm
fits model repeat fold rows minimizer iterations converged objective l2 l1 threshold positive_if
tuning model repeat fold l2 l1 metric value
coefficients model class term estimate std_error statistic p_value low high odds_ratio odds_low odds_high
terms model column df statistic p_value
diagnostics model test statistic p_value
comparisons model_a model_b metric test difference low high statistic p_value p_adjusted p_verdict
END
is 'the final fit is last' "$(cell fitted/fits.csv fold model=plain | xargs)" '1 2 3 1 2 3 all'
is 'each row is predicted once in a repeat' \
    "$(cell fitted/predictions.csv row model=tuned repeat=2 | sort -n | cksum)" "$(seq 20000 | cksum)"
is 'every model is saved' "$(ls fitted/models | xargs)" 'baseline.yaml plain.yaml tuned.yaml'
run fitted/experiment.yaml -o again -j 3
is 'experiment.yaml gives the same tables, with other threads too' \
    "$(cd again && cksum ./*.csv)" "$(cd fitted && cksum ./*.csv)"

printf 'x,y\n1,3\n2,5\n3,7.5\n4,9\n5,11\n' >line.csv
cat >line.yaml <<'END'
data: {path: line.csv, target: y}
validation: {method: none}
models: [{type: linear}]
report: {figures: []}
END
run line.yaml -o line
is "a regression's predictions" "$(header line/predictions.csv)" \
    model,repeat,fold,row,actual,predicted,score
within 'are numbers' "$(cell line/predictions.csv predicted model=linear actual=7.5)" 7.0999 7.1001
is 'its summary' "$(header line/summary.csv)" model,rmse,mae,r2
for table in confusion roc pr thresholds calibration; do
    ok "$table.csv does not apply" test ! -e line/$table.csv
done
is 'findings.csv is there without findings' "$(header line/findings.csv)" code,model,column,message
run line.yaml -o line --set report.predictions=false
ok 'predictions can be left out' test $status = 0 -a ! -e line/predictions.csv

echo 'sweep: {models.@risk.threshold: [0.05, 0.7], report.beta: [1, 2]}' >>given.yaml
run given.yaml -o sweep
is "sweep.csv has the keys, then the summary's columns" "$(header sweep/sweep.csv)" \
    "run,models.@risk.threshold,report.beta,$(header given/summary.csv)"
is 'and a row for each run and model' "$(cell sweep/sweep.csv recall "model='@risk" | xargs)" \
    '1 1 0.5 0.5'

done_testing
