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
        "$RUNEXP" predict "saved/reports/$name/models/plain.yaml" "$1" -o "$name.csv"
}

ok 'two imbalanced classes' through two data/club.csv --target left
holds 'the positive class is stated' saved/two.yaml 'positive: ">1: gone"'
holds 'the identifier' saved/two.yaml 'id: [id]'
holds 'the text' saved/two.yaml 'text: [note]'
holds 'the date is left out' saved/two.yaml 'ignore: [joined]'
holds 'the remedy is a threshold' saved/two.yaml 'threshold: f1'
ok 'and not class weights, which spoil the probabilities' fails grep -q class_weight saved/two.yaml
holds 'text is never fitted without a penalty' saved/two.yaml 'name: plain, type: logistic, l2: auto'
holds 'and is kept from the trees' saved/two.yaml 'features: [age, plan, grade, amount]'
holds 'as numbers are from naive Bayes' saved/two.yaml 'platt, features: [plan, note]'
is 'the ladder for text' "$(cell saved/reports/two/summary.csv model | xargs)" 'plain bayes trees blend baseline'
is 'every row gets an answer' "$(cell two.csv row | wc -l)" 240

ok 'a few codes' through codes data/club.csv --target grade --set data.ignore=note
holds 'are classes' saved/codes.yaml 'type: softmax'
ok 'which take no threshold' fails grep -q threshold saved/codes.yaml
is 'the ladder for a table' "$(cell saved/reports/codes/summary.csv model | xargs)" \
    'plain curved trees smooth blend baseline'
is 'is ranked by its probabilities' "$(cell saved/reports/codes/verdict.csv rank_by)" log_loss
holds 'and --set is kept' saved/codes.yaml 'ignore: [note, joined]'

ok 'amounts' through amounts data/club.csv --target amount --set data.features=age
holds 'are a regression' saved/amounts.yaml '{name: plain, type: linear}'

printf '%s\n' '1;a' '2;a' '3;a' '7;b' '8;b' '9;b' >data/tiny.txt
ok 'six rows without a header' through tiny data/tiny.txt --target 2 --set data.header=false
holds 'get fewer folds' saved/tiny.yaml 'folds: 3'
holds 'a penalty' saved/tiny.yaml 'l2: 1'
ok 'and no trees' fails grep -q boosting saved/tiny.yaml
holds 'the column that separates them is named' saved/tiny.yaml '"1" alone separates'

# propose HEADER ROWS CELLS [ARGUMENT...]: what init writes to `out` for rows whose cells are awk
# expressions in the row's number i. The columns x and y come first, and y is 1 in `share`% of them.
share=50
propose() {
    printf 'x,y,%s\n' "$1" >made.csv
    awk -v OFS=, "BEGIN { for (i = 1; i <= $2; i++) { y = i * 37 % 100 < $share; print i * 7 % 11, y, $3 } }" >>made.csv
    shift 3
    run init made.csv --target y "$@"
}

propose 'RowNumber,CustomerId,Surname,성명,line,student,paid' 200 \
    'i, 15600000 + i * 7919 % 100003, "n" i % 7, "k" i % 3, 500 + i, i % 3 ? "yes" : "no", i * 13 % 97'
holds 'identifiers are copied' out 'id: [RowNumber, CustomerId]'
holds 'names and counters are left out, and their lookalikes kept' out 'ignore: [Surname, "성명", line] '
ok 'identifiers that never repeat are no group' fails grep -q group: out
run init made.csv --target y --set 'data.categorical=[Surname]'
holds 'a column that the user names keeps its role' out 'ignore: ["성명", line] '

propose 'person_id,고객번호' 200 'i % 100, 9000 + i % 40 * 17'
holds 'the coarser of two identifiers that repeat is the group' out '  group: "고객번호"'
cp out groups.yaml
run groups.yaml --set 'report.figures=[]'
is 'which leaves the run no subjects to warn of' "$status $(grep -c repeated_subjects reports/groups/findings.csv)" '0 0'
propose patient_id 200 'i == 5 ? "" : i % 40'
holds 'with gaps it is only suggested' out '  # group: patient_id'

share=29
propose z 200 'i % 5'
holds 'a class of 29% gets a threshold' out 'threshold: f1'
run init made.csv --target y --set data.positive=0
holds 'by another rule if the positive class is the common one' out 'threshold: youden'
share=30
propose z 200 'i % 5'
ok 'and one of 30% none' fails grep -q threshold: out
ok 'no column separates these' fails grep -q separates out

propose "$(printf '"a\nseed: 7 #\342\200\250b: ]"')" 200 'y * 10 + i % 3'
holds 'a line break in a name stays within its comment' out '"a\u000Aseed: 7 #'
cp out broken.yaml
ok 'and the experiment holds' "$RUNEXP" --check broken.yaml

propose z 100001 'i % 5'
holds 'many rows get a holdout' out 'method: holdout'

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

awk 'BEGIN { print "joined,x,y"; for (i = 1; i < 29; i++) printf "2020-02-%02d,%d,%d\n", i, i * 7 % 11, i % 2 }' >dated.csv
run init dated.csv --target y
holds 'init says why it ignores a column' out '# left out: dates or times'

echo old >answers.csv
chmod 600 answers.csv
printf 'age\n30\nforty\n' >broken.csv
run predict $model broken.csv -o answers.csv
is 'a failure keeps the old output' "$status $(cat answers.csv)" '2 old'
holds 'says how to set the key that it names' err '--set data.missing_values=VALUE'
is 'and leaves no litter' "$(find . -name '.runexp-*')" ''
ln -s answers.csv link.csv
run predict $model rows.csv -o link.csv
run predict $model - <rows.csv
ok 'success writes through a link what standard output gets' cmp out answers.csv
is 'and keeps the mode' "$(find answers.csv -perm 600)" answers.csv

done_testing
