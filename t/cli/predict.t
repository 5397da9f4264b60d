#!/bin/sh
# New rows in another form than the model's data get the same answers, or a message.
. "${srcdir:-.}/t/tap.sh"

# train NAME FILE [KEYS]: fits NAME/models/logistic.yaml, and keeps its answers to FILE as NAME.out.
train() {
    printf 'data: {path: %s, %s}\nmodels: [{type: logistic, l2: 1}]\nreport: {figures: []}\n' \
        "$2" "${3:-target: y}" >"$1.yaml"
    "$RUNEXP" -q "$1.yaml" -o "$1" 2>/dev/null &&
        "$RUNEXP" predict "$1/models/logistic.yaml" "$2" -o "$1.out"
}

# answers NAME ARGUMENT...: as to the model's own data, and without a warning.
answers() {
    model=$1
    shift
    run predict "$model/models/logistic.yaml" "$@"
    cat err && [ ! -s err ] && cmp out "$model.out"
}

draws 'BEGIN { for (i = 0; i < 40; i++) printf "%d,%d,%d\n", 1 + 99 * uniform(), 9 * uniform(), i % 2 }' >last.csv
awk -F, '{ print $3 "," $1 "," $2 }' last.csv >first.csv
cut -d, -f1,2 last.csv >bare.csv
train last last.csv 'header: false, target: 3'
train first first.csv 'header: false, target: 1, features: [2]'
ok 'without a header, a last target may be absent' answers last bare.csv
sed 's/$/,/' last.csv >trailing.csv
train trailing trailing.csv 'header: false, target: 3'
ok 'as may an empty last column' answers trailing last.csv
train second last.csv 'header: false, target: 3, features: [2]'
ok 'also behind a column that is not used' answers second bare.csv
run predict first/models/logistic.yaml bare.csv
holds 'but not one whose absence moves the columns' err 'bare.csv:1:1: this row has 2 cells'
ok 'unless their former positions are given' answers first bare.csv --set 'data.columns=[2, 3]'

{ echo a,b,y && cat last.csv; } >plain.csv
sed '2,$s/,/%,/' plain.csv >percent.csv
sed '2,$s/^/$/' plain.csv >dollars.csv
sed '2,$s/^/€/' plain.csv >euros.csv
for name in plain percent dollars; do train $name $name.csv; done
run predict plain/models/logistic.yaml plain.csv -o answers.XLSX
holds 'CSV is not passed off as a workbook' err 'give -o a name that ends in .csv'
holds 'but it is written, since scripts rely on that' answers.XLSX 'row,predicted'
run predict percent/models/logistic.yaml plain.csv
holds 'bare numbers are no percentages' err 'plain.csv:2:1: column "a" has bare numbers'
run predict plain/models/logistic.yaml percent.csv
holds 'nor the reverse' err 'has amounts in %, but the model was trained on bare numbers'
run predict dollars/models/logistic.yaml euros.csv
holds 'nor euros dollars' err 'trained on amounts in $'
ok 'but dollars need no sign' answers dollars plain.csv

{ printf 'Harvest,,\n2019,2020,y\n' && cat last.csv; } >years.csv
train years years.csv
ok 'names that are numbers are found below a title' cmp years.out plain.out
run predict years/models/baseline.yaml years.csv
is 'as is the header for a model that needs no column' "$(wc -l <out)" "$(wc -l <plain.out)"
run predict plain/models/logistic.yaml plain.csv --set data.skip=1
holds 'a header that was skipped' err 'set `skip` lower'

sed '2s/^[0-9]*,[0-9]*/-1,-2/' plain.csv >marked.csv
sed '2s/-2/-3/' marked.csv >remarked.csv
train marked marked.csv 'target: y, missing_values: {a: -1, b: -2}'
ok "one column's new mark leaves the others'" answers marked remarked.csv --set data.missing_values.b=-3
run predict marked/models/logistic.yaml remarked.csv --set data.missing_values.bb=-3
holds 'and needs such a column' err 'no column is named "bb"'

awk -F, '{ print $3, "1:" $1, "2:" $2 }' last.csv >one.svm
awk -F, '{ print $3, "0:" $1, "1:" $2 }' last.csv >zero.svm
train one one.svm 'format: libsvm'
ok 'libsvm rows as they were' answers one one.svm
run predict one/models/logistic.yaml zero.svm
holds 'and counted from 0' err 'indices 1 to 2, so one such as 0'
run one.yaml --set 'validation={method: file, path: zero.svm}' -o both
holds 'also in a second file' both/findings.csv 'indices 1 to 2, so one such as 0'

done_testing
