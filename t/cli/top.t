#!/bin/sh
# `predict --top`, `--threshold` and `--id`, against sorting and filtering the plain predictions.
. "${srcdir:-.}/t/tap.sh"

# The wide cells spread the rows over several batches, and the few values of x make ties.
draws 'BEGIN { print "key,x,y,padding"; padding = sprintf("%0400d", 0)
    for (i = 1; i <= 15000; i++) { x = int(500 * uniform())
        printf "%05d,%s,%d,p%s\n", i, i % 50 ? x : "", (x + 200 * normal() > 250), padding } }' >new.csv
head -n 300 new.csv >old.csv
cat >fit.yaml <<'END'
data: {path: old.csv, target: y, features: [x], missing: drop}
validation: {method: none}
models: [logistic, {type: scores, name: low, column: x, direction: lower}]
report: {figures: []}
END
"$RUNEXP" -q fit.yaml -o fit
model=fit/models/logistic.yaml

run predict $model new.csv --explain 1 --id key
{ head -n 1 out && awk -F, 'NR > 1 && $3 != ""' out | LC_ALL=C sort -t, -k3,3gr -k1,1n; } >sorted
# lists COUNT DATA TOP
lists() {
    run predict $model "$2" --explain 1 --id key --top "$3"
    head -n $(($1 + 1)) sorted | cmp - out
}
ok 'the highest rows come first, and ties in file order' lists 100 new.csv 100
ok 'rows without a score are never listed' lists 14700 new.csv 20000
ok 'a share is of all rows' lists 1095 new.csv 7.3%
ok 'and at least one' lists 1 new.csv 0.001%
piped() { sed '' new.csv | lists 1095 - 7.3%; }
ok 'also in a pipe' piped
run predict $model new.csv --id key --id X
is 'a feature can be copied too' "$(cell out X | cksum)" "$(cell new.csv x | cksum)"
is 'and is still read' "$(cell out score row=7)" "$(cell sorted score row=7)"

run predict fit/models/low.yaml new.csv --top 3 --id x
is 'where low values are positive, they come first' "$(cell out x | sort -u)" 0
run predict fit/models/low.yaml old.csv --threshold 100
is 'and lie below the threshold' "$(cell out row predicted=1)" \
    "$(awk -F, 'NR > 1 && $2 != "" && $2 < 100 { print NR - 1 }' old.csv)"
run predict $model old.csv --threshold 0.7 --id key --id key
is 'a threshold applies to the probability' "$(cell out row predicted=1)" \
    "$(awk -F, 'NR > 1 && $5 + 0 > 0.7 { print $1 }' out)"
is 'an id is copied once, as spelled' "$(sed -n '2s/\r//p' out | cut -d, -f6-)" 00001

# refused TEXT ARGUMENT...
refused() {
    text=$1
    shift
    run predict "$@"
    cat err && [ "$status" -eq 2 ] && [ ! -s out ] && grep -qF -- "$text" err
}
for top in many 0 -1 1.5 0% 101% %; do
    ok "--top $top is refused" refused '--top cannot be' $model old.csv --top $top
done
ok 'as is a threshold that is no number' refused 'give a number' $model old.csv --threshold 30%
ok 'or no probability' refused 'from 0 to 1' $model old.csv --threshold 30
ok 'an unknown id' refused '"key"' $model old.csv --id kye --top 5%
ok 'and no reasons' refused '--explain cannot be' $model old.csv --explain 0
printf 'data: {path: old.csv, target: x, features: [y]}\nmodels: [linear]\nreport: {figures: []}\n' >line.yaml
"$RUNEXP" -q line.yaml -o line
ok 'a regression has no threshold' refused 'two classes' line/models/linear.yaml old.csv --threshold 1

done_testing
