#!/bin/sh
# `predict --explain` against Shapley values by brute force, and against closed forms.
. "${srcdir:-.}/t/tap.sh"

# train NAME DATA MODELS
train() {
    printf 'data: {%s}\nvalidation: {method: none}\nmodels: [%s]\nreport: {figures: []}\n' \
        "$2" "$3" >"$1.yaml"
    "$RUNEXP" -q "$1.yaml" -o "$1"
}

# The columns depend on each other, so that the means of products are not products of means.
draws 'BEGIN { print "a,b,g,h,note,w,y,kind,amount"
    split("red green blue", colours); split("cheap late kind rude", words)
    for (i = 0; i < 90; i++) {
        a = 1 + 4 * uniform(); b = a + normal(); g = 1 + int(3 * uniform() * (a > 2 ? 1 : 0.7))
        amount = a * b / 5 - g + normal()
        printf "%.3f,%s,%s,%s,%s %s,%d,%d,k%d,%.3f\n", a, i % 17 == 2 ? "" : sprintf("%.3f", b),
            colours[g], (b + normal() > 3 ? "up" : "down"), words[1 + int(4 * uniform())],
            words[g], 1 + 3 * uniform(), (amount + 2 * normal() > 0), (g + 2 * uniform()) % 3, amount
    } }' >rows.csv
columns='path: rows.csv, features: [a, b, g, h, note], text: [note], weight: w'

# matches_brute_force MODEL ROW: scores every mix of that row's five cells with each training row's.
matches_brute_force() {
    awk -F, -v row="$2" 'NR == 1 { print "a,b,g,h,note,w,set"; next } { line[NR - 1] = $0 }
        END { split(line[row], own)
              for (set = 0; set < 32; set++) for (i = 1; i < NR; i++) {
                  split(line[i], other)
                  for (j = 1; j <= 5; j++) printf "%s,", int(set / 2 ^ (j - 1)) % 2 ? own[j] : other[j]
                  print other[6] "," set } }' rows.csv >mixed.csv
    "$RUNEXP" predict -q "$1" mixed.csv --id w --id set -o mixed.out &&
        "$RUNEXP" predict -q "$1" rows.csv --explain 5 -o why.out &&
        awk -F, -v row="$2" 'function far(x, y) { return (x - y) ^ 2 > 1e-16 }
        { sub(/\r$/, "") }
        FNR == 1 { next }
        NR == FNR { sum[$NF] += $3 * $(NF - 1); total[$NF] += $(NF - 1); next }
        $1 == row {
            split("a b g h note", names, " "); split("24 6 4 6 24", orders, " ")
            for (j = 1; j <= 5; j++) for (set = 0; set < 32; set++) {
                bit = 2 ^ (j - 1); size = 0
                if (int(set / bit) % 2) continue
                for (k = 1; k < 32; k *= 2) size += int(set / k) % 2
                value[names[j]] += orders[size + 1] / 120 * (sum[set + bit] - sum[set]) / total[0]
            }
            wrong = far($(NF - 10), sum[0] / total[0])
            for (k = NF - 9; k < NF; k += 2) {
                print $k, $(k + 1), value[$k]
                wrong += !($k in value) || far($(k + 1), value[$k]) || seen[$k]++
                wrong += k > NF - 9 && $(k + 1) ^ 2 > $(k - 1) ^ 2
            }
            checked = 1 }
        END { exit wrong || !checked }' mixed.out why.out
}

# adds_up MODEL DATA: in every row, the base and all contributions make the score.
adds_up() {
    "$RUNEXP" predict -q "$1" "$2" --explain 9 -o why.out &&
        awk -F, '{ sub(/\r$/, "") } NR > 1 { sum = 0; for (k = NF - 18; k <= NF; k += 2) sum += $k
            if ($(NF - 18) == "" || (sum - $3) ^ 2 > 1e-16) { print; wrong = 1 } }
            END { exit wrong || NR < 2 }' why.out
}

products='terms: [a*b*g, g*h, b*h*g, "a*log(a)*b", a^2*h]'
train two "$columns, target: y" "{type: logistic, l2: 1, $products},
    {type: softmax, l2: 1, knots: {a: 2}, degree: {b: 3}, interactions: true},
    {type: svm, l2: 1, class_weight: balanced, terms: [a*g]},
    {type: scores, name: low, column: a, direction: lower}"
train number "$columns, target: amount" "{type: linear, $products},
    {type: logistic_curve, features: [a]}"
train many "$columns, target: kind" '{type: softmax, l2: 1, terms: [a*g]}, {type: ovr, l2: 1}'
for model in two/models/logistic two/models/softmax two/models/svm number/models/linear; do
    for row in 3 8; do
        ok "$model, row $row: Shapley values" matches_brute_force $model.yaml $row
    done
done
for model in two/models/*.yaml number/models/*.yaml many/models/*.yaml; do
    ok "$model adds up" adds_up "$model" rows.csv
done

near() { awk -v x="$1" -v y="$2" 'BEGIN { print x, y; exit x == "" || (x - y) ^ 2 > 1e-16 }'; }
run predict two/models/low.yaml rows.csv --explain 2
ok "a marker's base is its mean, in its own units" near "$(cell out base row=1)" \
    "$(awk -F, 'NR > 1 { sum += $1 * $6; total += $6 } END { printf "%.12g", sum / total }' rows.csv)"
is 'and it is the only reason' "$(cell out reason_1 row=1)/$(cell out reason_2 row=1)" a/
run predict number/models/logistic_curve.yaml rows.csv --explain 1 --id w
ok "a curve's base is its mean prediction" near "$(cell out base row=1)" \
    "$(awk -F, 'NR > 1 { sum += $3 * $NF; total += $NF } END { printf "%.12g", sum / total }' out)"

# Feature 900 is 1 in a quarter of the rows, and y = 8 x900 + 2 x3 exactly.
draws 'BEGIN { for (i = 0; i < 40; i++)
    printf "%d 3:%d%s\n", 8 * (i % 4 == 0) + 2 * (1 + i % 20), 1 + i % 20, i % 4 ? "" : " 900:1" }' >wide.svm
train wide 'path: wide.svm, format: libsvm' linear
run predict wide/models/linear.yaml wide.svm --explain 2
is 'sparse features are columns' "$(cell out reason_1 row=2) $(cell out reason_2 row=2)" '3 900'
within 'and an absent one contributes too' "$(cell out contribution_2 row=2)" -2.0001 -1.9999

sed '1s/^a,/=a,/; 1s/,w,/,base,/' rows.csv >named.csv
train named 'path: named.csv, target: y, features: ["=a"]' logistic
run predict named/models/logistic.yaml named.csv --explain 1 --id base
is 'a name stays text' "$(cell out reason_1 row=1)" "'=a"
holds 'and an id keeps out of the way' out 'base,reason_1,contribution_1,id_base'
holds 'the means need no later format' named/models/logistic.yaml 'format: 1'
sed 's/^training_means/unknown/' named/models/logistic.yaml >bare.yaml
run predict bare.yaml named.csv --explain 1
holds 'a model without means is refused' err 'run its experiment again'
sed 's/^training_means: \[/&0, /' named/models/logistic.yaml >damaged.yaml
run predict damaged.yaml named.csv --explain 1
is 'as is one with too many' "$status $(grep -c damaged err) $(cat out)" '2 1 '

done_testing
