#!/bin/sh
# Formats that are not read are refused by name, and new rows may have another format than the
# training file.
. "${srcdir:-.}/t/tap.sh"

refused() {
    run init "$1" --target y
    holds "$2 is named" err "$2"
    holds "with a way to CSV" err CSV
}
printf 'PAR1\025\004\000' >a.parquet
refused a.parquet Parquet
printf 'X\n\000\000\000\003\000' >a.rds
refused a.rds .rds
printf '\320\317\021\340\000' >a.xls
refused a.xls .xls
{ printf '\320\317\021\340%0124d' 0 && printf 'EncryptedPackage' | iconv -t UTF-16LE; } >a.xlsx
refused a.xlsx "protected by a password"

printf 'PAR1,y\n1,a\n2,b\n3,a\n4,b\n5,b\n6,a\n' >header.csv
run init header.csv --target y
is "a header may start like Parquet" "$status" 0

printf 'caf\351\n1;2\n2;4\n3;6\n4;8\n5;10\n6;12\n' >old.txt
cat >line.yaml <<'END'
data: {path: old.txt, target: y, header: false, columns: [x, y], skip: 1, encoding: latin1}
models: [{type: linear, name: line}]
validation: {method: none}
report: {figures: []}
END
run line.yaml -o report
printf '@relation new\n@attribute x numeric\n@data\n10\n' >new.arff
run predict report/models/line.yaml new.arff
within "a model of a CSV file reads ARFF" "$(cell out predicted)" 19.999 20.001
printf '\351\n10\n' >new.txt
run predict report/models/line.yaml new.txt
within "and its own kind of file in the training file's layout" "$(cell out predicted)" 19.999 20.001

printf '1 12:30 2\n2 12:31 4\n3 12:32 6\n4 12:33 8\n5 12:34 10\n' >clock.txt
run line.yaml -o clock --set data.path=clock.txt --set data.format=csv --set data.separator=space \
    --set 'data.columns=[x, at, y]' --set data.ignore=at --set data.skip=0
printf '10 12:35\n' >later.txt
run predict clock/models/line.yaml later.txt
within "even where that looks like libsvm" "$(cell out predicted)" 19.999 20.001

done_testing
