#!/bin/sh
# init, a run and predict in a row.
. "${srcdir:-.}/t/tap.sh"

mkdir data saved
awk 'BEGIN {
    print "id,age,plan,joined,note,grade,amount,left"
    split("late bill again|happy with the service|price is too high|works well enough", notes, "|")
    for (i = 1; i <= 240; i++) {
        age = 20 + (i * 37) % 50
        left = (i % 9 == 0 || (age > 66 && i % 2)) ? ">1: gone" : "no"
        printf "%d,%d,%s,2020-%02d-%02d,call %d said that it %s this month,%d,%.1f,%s\n", i, age,
            i % 4 ? "basic" : "plus", 1 + i % 12, 1 + i % 28, i, notes[1 + (i * 7) % 4],
            1 + (i * 5 + age) % 3, age * 1.5 + (i * 13) % 17, left
    }
}' >data/club.csv

# through NAME ARGUMENT...: init, then a run from another folder, then predict.
through() {
    name=$1
    shift
    "$RUNEXP" init "$@" >"saved/$name.yaml" &&
        (cd saved && "$RUNEXP" -q "$name.yaml" --set 'report.figures=[]') &&
        "$RUNEXP" predict "saved/reports/$name/models/ridge.yaml" "$1" -o "$name.csv"
}

ok 'two imbalanced classes' through two data/club.csv --target left
holds 'the positive class is stated' saved/two.yaml 'positive: ">1: gone"'
holds 'the identifier' saved/two.yaml 'id: [id]'
holds 'the text' saved/two.yaml 'text: [note]'
holds 'the date is left out' saved/two.yaml 'ignore: [joined]'
holds 'the remedy is a threshold' saved/two.yaml 'threshold: f1'
ok 'and not class weights, which spoil the probabilities' fails grep -q class_weight saved/two.yaml
ok 'text is never fitted without a penalty' fails grep -q 'name: plain' saved/two.yaml
is 'every row gets an answer' "$(cell two.csv row | wc -l)" 240

ok 'a few codes' through codes data/club.csv --target grade --set data.ignore=note
holds 'are classes' saved/codes.yaml 'type: softmax'
ok 'which need no remedy' fails grep -q imbalanced saved/codes.yaml
holds 'and --set is kept' saved/codes.yaml 'ignore: [note, joined]'

ok 'amounts' through amounts data/club.csv --target amount --set data.features=age
holds 'are a regression' saved/amounts.yaml '{name: plain, type: linear}'

printf '%s\n' '1;a' '2;a' '3;a' '7;b' '8;b' '9;b' >data/tiny.txt
ok 'six rows without a header' through tiny data/tiny.txt --target 2 --set data.header=false
holds 'get fewer folds' saved/tiny.yaml 'folds: 3'
holds 'and a penalty against separation' saved/tiny.yaml 'separates'

run init data/club.csv --target lefft
is 'a wrong target prints no experiment' "$status $(cat out)" '2 '
ok 'and is no matter for --set' fails grep -e --set err
run init data/club.csv
is 'nor does a missing one' "$status $(cat out)" '2 '
holds 'which is asked for' err '--target'

model=saved/reports/amounts/models/plain.yaml
cp data/club.csv rows.csv
run predict $model rows.csv -o ./rows.csv
is 'predict refuses to overwrite its input' "$status" 2
run predict $model - -o rows.csv <rows.csv
is 'also where that is standard input' "$status" 2
ok 'and leaves it whole' cmp rows.csv data/club.csv

echo old >answers.csv
chmod 600 answers.csv
printf 'age\n30\nforty\n' >broken.csv
run predict $model broken.csv -o answers.csv
is 'a failure keeps the old output' "$status $(cat answers.csv)" '2 old'
holds 'says how to set the key that it names' err '--set data.KEY'
is 'and leaves no litter' "$(find . -name '.runexp-*')" ''
ln -s answers.csv link.csv
run predict $model rows.csv -o link.csv
run predict $model - <rows.csv
ok 'success writes through a link what standard output gets' cmp out answers.csv
is 'and keeps the mode' "$(find answers.csv -perm 600)" answers.csv

done_testing
