#!/bin/sh
# runexp predict: one line for every row, with the very text of predictions.csv.
. "${srcdir:-.}/t/tap.sh"

awk 'BEGIN {
    print "x,colour,y,kind,amount"
    split("red green blue", colours)
    for (i = 1; i <= 90; i++)
        printf "%s,%s,%s,%s,%s\n", i % 17 / 4, colours[i % 3 + 1],
            (i % 17 + i * 7 % 11 > 13 ? "=up" : "down"), "k" i * i % 7 % 3, i % 17 + i % 5
}' >train.csv

train() { # NAME DATA-KEYS MODEL-KEYS
    cat >"$1.yaml" <<END
data: {path: train.csv, features: [x, colour], $2}
validation: {method: none}
models: [{name: m, $3}]
report: {figures: []}
END
    run "$1.yaml" -o "$1"
}

agrees() { # NAME DATA-KEYS MODEL-KEYS
    train "$@"
    for model in m baseline; do
        run predict "$1/models/$model.yaml" train.csv
        is "$1, $model: the same text as predictions.csv" "$status $(cat out)" \
            "0 $(grep -E "^(model|$model)," "$1/predictions.csv" | cut -d, -f4,6-)"
    done
}
agrees logistic 'target: y' 'type: logistic, threshold: f1, calibrate: platt'
agrees svm 'target: y' 'type: svm'
agrees softmax 'target: kind' 'type: softmax, l2: 1'
agrees regression 'target: amount' 'type: linear, degree: 2'

model=logistic/models/m.yaml
printf 'x,colour\n1.5,red\n3,blue\n' >new.csv
run predict $model new.csv
mv out want
is 'the header' "$(head -n 1 want | tr -d '\r')" row,predicted,score,p_=up,p_down
printf 'other,Colour,x\na,red,1.5\n\nb,blue,3\n' | "$RUNEXP" predict $model - >out
ok 'standard input works, and columns go by name' cmp out want
printf 'x;colour\n1,5;red\n3;blue\n' >european.csv
run predict $model european.csv --set 'data.separator=;' --set data.decimal=,
ok '--set changes how the file is read' cmp out want
echo x,colour >none.csv
run predict $model none.csv
is 'no rows give the header alone' "$status $(cat out)" "0 $(head -n 1 want)"

printf 'x,colour\n1,purple\n2,purple\n' >unseen.csv
run predict $model unseen.csv
is 'an unseen level is answered' "$status $(cell out score | grep -c .)" '0 2'
is 'with one warning' "$(grep -c purple err)" 1
printf 'x\n1\n' >lacking.csv
run predict $model lacking.csv
is 'a missing column is exit 2, with no output' "$status$(cat out)" 2
holds 'and is named' err colour

train dropping 'target: y, missing: drop' 'type: logistic'
awk 'BEGIN {
    print "x,colour"
    for (i = 1; i <= 300000; i++) print (i % 1000 == 1 || i > 200000 ? "NA" : i % 2) ",red"
}' >long.csv
run predict dropping/models/m.yaml long.csv
is 'every row of a long file has its line' "$(cell out row | cksum)" "$(seq 300000 | cksum)"
is 'a dropped row is empty' "$(sed -n 199002p out | tr -d '\r')" 199001,,,,
is 'and shifts no other answer' \
    "$(awk -F, 'NR > 1 && $2 != "" { print $1 % 2, $3 }' out | sort -u | wc -l)" 2
holds 'a warning counts them' err '100,200 of 300,000 rows'

train named 'target: y, id: [amount, kind], missing: drop' 'type: logistic'
printf 'Kind,x,colour\n007,1,red\nNA,,red\n,2,blue\n1.50,3,red\n' >named.csv
run predict named/models/m.yaml named.csv
is 'the ids that a file has are copied as spelled' "$(cut -d, -f6- out | tr -d '\r' | tr '\n' /)" \
    kind/007/NA//1.50/
is 'and their gaps drop no row' "$(cell out score | grep -c .)" 3

if [ -c /dev/full ]; then
    "$RUNEXP" predict $model new.csv >/dev/full 2>err
    is 'a full disk is exit 1' $? 1
else
    skip 'no /dev/full'
fi

printf 's,y\n0.9,\033[2Jyes\n0.1,no\n' >escape.csv
echo '{data: {path: escape.csv, target: y}, models: [{type: scores, column: s}], report: {figures: []}}' >escape.yaml
run escape.yaml -o escape
if command -v script >/dev/null; then
    script -qec "'$RUNEXP' predict escape/models/scores.yaml escape.csv" /dev/null </dev/null >screen
    holds "on a terminal a label's escape code is a space" screen "p_ [2Jyes"
else
    skip "a terminal needs the program script"
fi

done_testing
