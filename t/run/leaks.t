#!/bin/sh
# The findings about leaks: each is raised where its cause is, and not on data that only resembles it.
. "${srcdir:-.}/t/tap.sh"

# found CODE DATA [VALIDATION] [MODEL]: the columns of that finding, with "-" for one without any.
found() {
    echo "{data: {$2}, validation: {$3}, models: [{${4:-type: logistic, l2: 1}}], report: {figures: []}}" >e.yaml
    rm -rf r
    run e.yaml -o r
    [ "$status" -eq 0 ] || cat err
    cell r/findings.csv column "code=$1" | sed 's/^$/-/' | paste -s -d ' ' -
}
copy_positives() { awk -F, '{ print } NR > 1 && $NF == 1 { print; print }' "$1"; }

draws 'BEGIN { print "a,b,c,y"
    for (i = 0; i < 300; i++) printf "%.2f,%.2f,%.2f,%d\n", normal(), normal(), normal(), uniform() < 0.2 }' >plain.csv
copy_positives plain.csv >copied.csv
is "distinct rows raise nothing" "$(found repeated_rows 'path: plain.csv, target: y')" ""
for method in kfold holdout; do
    is "oversampling before a $method split is found" \
        "$(found repeated_rows 'path: copied.csv, target: y' "method: $method")" -
done
is "but not where nothing is held out" "$(found repeated_rows 'path: copied.csv, target: y' 'method: none')" ""
awk '{ print (NR == 1 ? "day" : NR) "," $0 }' copied.csv >days.csv
is "nor where the copies stay on one side" \
    "$(found repeated_rows 'path: days.csv, target: y' 'method: time, column: day')" ""
{ head -n 26 plain.csv && tail -n 75 plain.csv | sed 's/^/1/; s/^1-/-1/'; } >second.csv
is "a second file is compared with the first" \
    "$(found repeated_rows 'path: plain.csv, target: y' 'method: file, path: second.csv')" -
holds "and 25 copies in 100 rows are counted" r/findings.csv "25% of the held-out rows"

# Each row follows one of twenty patterns, so the columns depend on each other in more than pairs.
draws 'BEGIN { for (j = 0; j < 30; j++) { printf "v%d,", j; for (k = 0; k < 20; k++) vote[k, j] = uniform() < 0.5 }
    print "y"
    for (i = 0; i < 600; i++) {
        for (j = 0; j < 30; j++) printf "%d,", vote[i % 20, j] != (uniform() < 0.03)
        print i % 2 } }' >votes.csv
is "twins among correlated votes are chance" "$(found repeated_rows 'path: votes.csv, target: y')" ""
awk 'NR > 1 && NR % 3 == 0 { $0 = "0,0,0,0" } { print }' plain.csv >zeros.csv
is "one common row of zeros is no copy" "$(found repeated_rows 'path: zeros.csv, target: y')" ""

draws 'BEGIN { print "note,y"; for (i = 0; i < 200; i++) {
    for (j = 0; j < 8; j++) printf "word%d ", 50 * uniform()
    print "," (i % 5 == 0) } }' >texts.csv
copy_positives texts.csv >copied.csv
is "copied texts are found" "$(found repeated_rows 'path: copied.csv, target: y, text: note')" -
draws 'BEGIN { for (i = 0; i < 200; i++) { line = i % 2
    for (j = 0; j < 6; j++) line = line " " (1000 * j + 1 + int(900 * uniform())) ":1"
    print line; if (i % 5 == 0) print line } }' >copied.svm
is "and so are copied sparse rows" "$(found repeated_rows 'path: copied.svm')" -

draws 'BEGIN { print "patient_id,chart,paid,x,y"
    for (i = 0; i < 120; i++) print i % 40 ",k" i % 80 "," i % 30 "," normal() "," i % 2 }' >visits.csv
visits='path: visits.csv, target: y'
is "an identifier in use repeats" "$(found repeated_subjects "$visits")" patient_id
is "so do an unused one and one under id" \
    "$(found repeated_subjects "$visits, features: x, id: chart")" "patient_id chart"
is "a group settles it" "$(found repeated_subjects "$visits" 'group: patient_id')" ""
sed '1s/chart/MRN/' visits.csv >named.csv
is "an ignored identifier counts, and so does one that is left out" \
    "$(found repeated_subjects 'path: named.csv, target: y, ignore: patient_id')" "patient_id MRN"
head -n 11 visits.csv >second.csv
is "subjects are followed into a second file" \
    "$(found repeated_subjects "$visits" 'method: file, path: second.csv')" patient_id
holds "and their rows are counted" r/findings.csv "for 10 of the 10 held-out rows"
cut -d, -f4,5 visits.csv >second.csv
is "which need not have an unused identifier" \
    "$(found repeated_subjects "$visits, features: x" 'method: file, path: second.csv')" ""
awk '{ print (NR == 1 ? "id" : NR - 1) "," $0 }' plain.csv >numbered.csv
head -n 60 numbered.csv >second.csv
is "two files that each number their rows share no subjects" \
    "$(found repeated_subjects 'path: numbered.csv, target: y' 'method: file, path: second.csv')" ""

awk '{ print (NR == 1 ? "leaf,dose" : NR + int(NR / 30) "," 5 * NR) "," $0 }' plain.csv >counted.csv
is "a counter is found, and a column that merely rises is not" \
    "$(found row_counter_suspected 'path: counted.csv, target: y')" leaf
is "in a regression it may be time" \
    "$(found row_counter_suspected 'path: counted.csv, target: a' '' 'type: linear')" ""

draws 'BEGIN { print "area,tax,band,price"
    for (i = 0; i < 200; i++) { price = 1e9 + 100 * int(10 * uniform()) + normal()
        printf "%.1f,%.2f,b%d,%.2f\n", price + 50 * normal(), price / 10, (price + 50) / 100, price } }' >prices.csv
is "a regression's target under other names is found, and a strong feature is not" \
    "$(found leakage_suspected 'path: prices.csv, target: price' '' 'type: linear, l2: 1')" "tax band"
is "nor is the only feature" \
    "$(found leakage_suspected 'path: prices.csv, target: price, features: tax' '' 'type: linear')" ""

done_testing
