#!/bin/sh
# `table_one` against R: mean, sd, quantile and table; with sampling weights survey's svymean and
# svyvar, and Hmisc's wtd.quantile(normwt = TRUE).
. "${srcdir:-.}/t/tap.sh"

awk 'BEGIN { print "age,site,smoker,marker,note,w,kind,y"
    for (i = 1; i <= 60; i++) { y = i % 5 < 2
        print (i % 11 ? 30 + i * 37 % 41 + 6 * y + i / 100 : "") "," \
            (i % 13 ? i % 7 < 2 + y ? "north" : "south" : "") "," (i % 4 == 0) "," i * 7 % 23 \
            ",word" i % 3 " and more," 1 + i % 3 ",k" i % 3 "," (y ? "#ill|<b>" : "well") } }' >d.csv
head -n 21 d.csv >second.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, positive: "#ill|<b>", features: [age, site, smoker, note], text: note}
validation: {method: none}
models: [{name: m, type: logistic, l2: 1}, {name: s, type: scores, column: marker}]
report: {figures: [], analyses: [table_one]}
END
# figures FILTER...: the row's numbers that are not empty, to six digits.
figures() {
    for field in rows missing count percent mean sd median q1 q3 smd; do
        cell r/table_one.csv $field "$@"
    done | awk 'NF { printf "%s%.6g", n++ ? " " : "", $1 }'
}
ill='group=#ill|<b>'

run e.yaml -o r
is "numbers in the positive class" "$(figures column=age "$ill")" "22 2 53.1209 12.5101 55.81 40.675 59.0775 0.194706"
is "a level in the positive class" "$(figures level=north "$ill")" "23 1 10 43.4783 0.275638"
is "a marker in all rows" "$(figures column=marker 'group=(all)')" "60 0 11.1 6.66562 11 5.75 17"
is "the columns are those that models read" "$(cell r/table_one.csv column | uniq | xargs)" \
    "age site smoker marker"
holds "text is left out with a word" r/index.html "is left out, since it holds free text"
holds "a class name stays one heading of text" r/index.html '<th class="n">y: #ill|&lt;b&gt; (n'
holds "0 and 1 are counted" r/index.html '<th>smoker = 1, n (%)</th><td class="n">15 (25.0)</td>'

run e.yaml -o r --set data.weight=w --set data.weight_kind=frequency
is "frequency weights are copies" "$(figures column=age "$ill")" "43 5 52.5816 12.1115 55.26 40.4 58.905 0.147914"
run e.yaml -o r --set data.weight=w --set data.weight_kind=sampling
is "sampling weights leave the counts alone" "$(figures column=age "$ill")" "22 2 52.5816 12.2515 56.155 40.675 59.0775 0.146463"
is "and weigh the percentages" "$(figures level=north "$ill")" "23 1 10 40 0.181456"

run e.yaml -o r --set 'validation={method: file, path: second.csv}'
is "a second file is a group" "$(figures column=age 'group=(validation)')" "19 1 50.8416 11.2825 54.16 39.63 58.59"
holds "the SMD beside it is not taken for that of the files" r/index.html "SMD of the classes"
is "and is in no other" "$(figures column=age "$ill")" "22 2 53.1209 12.5101 55.81 40.675 59.0775 0.194706"

cat >other.yaml <<'END'
data: {path: d.csv, target: kind, features: age}
models: [{name: m, type: softmax}]
report: {figures: [], analyses: [table_one]}
END
run other.yaml -o r
is "many classes have no SMD" "$(figures group=k1)" "18 2 53.0072 12.5199 54.6 41.7275 59.91"
run other.yaml -o r --set data.target=marker --set 'models=[{name: m, type: linear}]'
is "a regression has one group" "$(cell r/table_one.csv group)" "(all)"

done_testing
