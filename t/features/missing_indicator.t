#!/bin/sh
# `missing: indicator` equals a model of columns that were imputed and flagged beforehand.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "age,rare,y"
    for (i = 0; i < 400; i++) { age = 50 + 10 * normal(); gap = i % 5 == 0
        printf "%s,%s,%d\n", gap ? "" : sprintf("%.1f", age), i < 3 ? "" : sprintf("%.2f", normal()),
            ((age - 50) / 10 + gap + 2 * normal() > 0) } }' >d.csv
awk -F, 'NR == FNR { if (FNR > 1 && $1 != "") { sum += $1; n++ }; next }
    FNR == 1 { print $0 ",flag"; next }
    { printf "%.14g,%s,%s,%d\n", $1 == "" ? sum / n : $1, $2, $3, $1 == "" }' d.csv d.csv >flagged.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, missing: indicator}
validation: {method: none}
models: [{name: m, type: logistic}]
report: {figures: [], analyses: [odds_ratios]}
END
same() { within "$1" "$(awk -v a="$2" -v b="$3" 'BEGIN { print a / b }')" 0.9999 1.0001; }
term='term=age=(missing)'

run e.yaml -o r
run e.yaml -o flagged --set data.path=flagged.csv --set data.missing=impute
same "the coefficient" "$(cell r/coefficients.csv estimate "$term")" "$(cell flagged/coefficients.csv estimate term=flag)"
same "its standard error" "$(cell r/coefficients.csv std_error "$term")" "$(cell flagged/coefficients.csv std_error term=flag)"
ok "a column with under 1% missing has none" fails grep -q 'rare=' r/coefficients.csv
is "it is tested with its column, and is no curve" "$(cell r/terms.csv df | tr '\n' ' ')" "2 1 "
same "its odds ratio" "$(cell r/odds_ratios.csv adjusted 'level=(missing)')" "$(cell flagged/odds_ratios.csv adjusted column=flag)"
same "and the column's own" "$(cell r/odds_ratios.csv adjusted column=age unit=1)" "$(cell flagged/odds_ratios.csv adjusted column=age)"
is "each counts its own rows" "$(cell r/odds_ratios.csv rows column=age | tr '\n' ' ')" "320 80 "
holds "the methods text names it" r/methods.md "flagged by an indicator variable"
holds "it needs format 2" r/models/m.yaml "format: 2"
run predict r/models/m.yaml d.csv
same "and is read back" "$(cell out score row=1)" "$(cell flagged/predictions.csv score model=m row=1)"

run e.yaml -o ridge --set models.m.l2=30 --set models.m.features=age --set 'report.analyses=[]'
is "only the column is scaled" "$(grep -c 'scales: \[\]' ridge/models/m.yaml)" 1
run e.yaml -o curved --set 'models.m.rcs={age: 4}'
is "beside a spline it is no part of the test of non-linearity" "$(cell curved/terms.csv df | tr '\n' ' ')" "4 2 1 "
run e.yaml -o curved --set 'models.m.knots={age: 1}'
is "nor beside B-splines" "$(cell curved/terms.csv df | tr '\n' ' ')" "5 3 1 "
run e.yaml -o none --set models.m.features=rare
holds "a model without such a term stays in format 1" none/models/m.yaml "format: 1"
holds "with a word that format 1 knows" none/models/m.yaml "missing: impute"

head -n 201 d.csv | awk -F, 'NR == 1 || $1 != ""' >complete.csv
run e.yaml -o held --set data.path=complete.csv --set 'validation={method: file, path: d.csv}'
is "held-out gaps add no term, and 1% of the training rows do" "$(cell held/coefficients.csv term | tr '\n' ' ')" "(intercept) age rare rare=(missing) "

done_testing
