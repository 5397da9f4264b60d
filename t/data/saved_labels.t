#!/bin/sh
# A saved model reads codes and missing values as its run did, in the first format that can.
. "${srcdir:-.}/t/tap.sh"

# fit LEVELS DATA_KEYS: the second of the three levels makes the positive class likely.
fit() {
    LEVELS=$1 awk 'BEGIN { print "x,code,y"; split(ENVIRON["LEVELS"], level, " ")
        for (i = 1; i <= 90; i++)
            print i % 7 "," level[i % 3 + 1] "," ((i % 3 == 1) != (i % 10 == 0)) }' >rows.csv
    cat >fit.yaml <<END
data: {path: rows.csv, target: y, categorical: code, $2}
models: [{name: m, type: logistic}]
report: {figures: []}
END
    run fit.yaml -o fit
    sed -n 's/^format: //p' fit/models/m.yaml
}
# The predicted class for each of the given cells of `code`.
classes() {
    { echo x,code; printf '3,%s\n' "$@"; } >new.csv
    run predict fit/models/m.yaml new.csv -o answers.csv
    sed 1d answers.csv | cut -d, -f2 | tr -d '\r\n'
}

is "plain codes stay in format 1" "$(fit '1 420 7')" 1
is "which matches them by value" "$(classes 420 0420 420.0 7)" 1110
printf 'x,code\n#DIV/0!,420\n\\N,420\n,420\n' >new.csv
run predict fit/models/m.yaml new.csv -o answers.csv
is "and takes stand-ins among numbers for missing" "$status $(sed 1d answers.csv | cut -d, -f2- | uniq | grep -c .)" "0 1"
answered() {
    printf '%s\n' x,code 1,1 2,7 3,1 4,7 5,1 15,Total >new.csv
    run predict "$1" new.csv
    sed 1d out | grep -c '^[0-9]*,[01]'
}
is "a row of totals gets no answer" "$(answered fit/models/m.yaml)" 5
grep -v keep_rows fit/models/m.yaml >earlier.yaml
is "unless the model says nothing of such rows" "$(answered earlier.yaml)" 6
is "a padded code needs format 2" "$(fit '420 0420 7')" 2
is "which keeps it apart" "$(classes 420 0420 420.0)" 010
is "exact_labels needs format 2" "$(fit '1.1 1.10 2' 'exact_labels: true')" 2
is "and is saved" "$(classes 1.1 1.10)" 01
is "not_missing needs format 2" "$(fit 'ZA NA BW' 'not_missing: {code: NA}')" 2
is "and is saved" "$(classes ZA NA)" 01
is "a dot among codes needs format 2" "$(fit '1 . 2')" 2
is "and is missing even alone" "$(classes .)" 1
is "so does a database's null among words" "$(fit 'a \N b')" 2
is "which is missing in new rows" "$(classes a '\N' '')" 011

{
    printf '@relation r\n@attribute code {a,"?"}\n@attribute y {0,1}\n@data\n'
    printf '%s\n' a,0 a,0 a,1 '"?",1' '"?",1' '"?",0'
} >rows.arff
run fit.yaml -o marks --set data.path=rows.arff --set validation.method=none
is "ARFF's quoted ? needs format 2" "$(sed -n 's/^format: //p' marks/models/m.yaml)" 2
done_testing
