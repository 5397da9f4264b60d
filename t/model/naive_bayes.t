#!/bin/sh
# Naive Bayes gives scikit-learn's probabilities, and sound ones where a class or a column is empty.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "x,g,note,w,y"
    for (i = 0; i < 150; i++) { y = i % 3; x = y + (1 + y / 2) * normal(); note = ""
        g = int(3 * uniform() + y * uniform())
        for (n = 0; n < 4; n++) note = note " word" int(5 * uniform() + 2 * y * uniform())
        printf "%s,%s,%s,%d,c%d\n", i % 7 ? sprintf("%.3f", x) : "", i % 11 ? "g" g : "", note, 1 + i % 4, y } }' >d.csv
cat >new.csv <<'END'
x,g,note
0.5,g1,word1 word1 word6 unheard
,g9,word4
3,,
END
cat >e.yaml <<'END'
data: {path: d.csv, target: y, text: note, weight: w, weight_kind: frequency}
models: [{name: b, type: naive_bayes, smoothing: 0.5}]
report: {figures: []}
END
try() {
    rm -rf r
    run e.yaml -o r "$@"
}
predicted() { "$RUNEXP" predict r/models/b.yaml new.csv 2>err >p.csv && cell p.csv "$1" | awk '{ printf "%.7f ", $1 }'; }
# The largest difference between a row's score and the sum of its base and contributions.
unexplained() {
    "$RUNEXP" predict r/models/b.yaml "$1" --explain 3 2>err | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) name[i] = $i; next }
        { gap = 0
          for (i = 1; i <= NF; i++) gap += name[i] == "score" ? -$i : name[i] ~ /^(base|contribution)/ ? $i : 0
          if (gap * gap > most) most = gap * gap }
        END { if (NR > 1) print sqrt(most) }'
}

# GaussianNB, CategoricalNB and MultinomialNB, each on its column's filled cells, added up.
try
is "three classes with weights, gaps, and an unseen level and word" "$(predicted p_c1)" "0.7108658 0.3135413 0.4192803 "
holds "the unseen level is reported" err unseen_level
ok "nothing counts as imputed" fails grep -q missing_imputed r/findings.csv
holds "as the methods text says" r/methods.md "without imputation"
within "explanations add up" "$(unexplained d.csv)" 0 1e-7
cp r/models/b.yaml good.yaml
try --set data.positive=c2 --set models.b.class_weight=balanced
is "two classes with class weights" "$(predicted p_c2)" "0.3405186 0.4607805 0.6981548 "
within "their explanations add up" "$(unexplained d.csv)" 0 1e-7
try --set 'models=[{name: b, type: naive_bayes}, {type: softmax, features: x}]'
is "a model that imputes raises the finding for its own column" \
    "$(cell r/findings.csv column code=missing_imputed)" x

set -- --set data.positive=c2 --set models.b.smoothing=auto --set models.b.calibrate=platt \
    --set models.b.threshold=f1 --set 'report.analyses=[importance, effects, learning_curve]'
run e.yaml -o one -j 1 "$@"
run e.yaml -o three -j 3 "$@"
ok "tuned, calibrated, cut and analysed, it is the same on any threads" same_tables one three
is "auto tries eight smoothings" "$(cell one/tuning.csv smoothing | sort -u | wc -l | tr -d ' ')" 8

# In the training rows `flat` is constant, b has no x, and there is no c. So b has the distribution
# of a, and the odds are those of the priors.
printf 'x,flat,site,y\n1,5,s,a\n2,5,s,a\n4,5,s,a\n,5,s,b\n9,6,t,c\n1,7,t,a\n2,8,t,b\n' >small.csv
cat >e.yaml <<'END'
data: {path: small.csv, target: y, features: [x, flat]}
validation: {method: column, column: site}
models: [{name: b, type: naive_bayes}]
report: {figures: []}
END
try
within "a constant column and a class without values change nothing" "$(cell r/predictions.csv p_b model=b row=5)" 0.249999 0.250001
within "an absent class is all but impossible" "$(cell r/predictions.csv p_c model=b row=5)" 1e-14 1e-12
is "a number with one value in a class is reported" "$(cell r/findings.csv column code=constant_column model=b | grep -c flat)" 1
try --set models.b.smoothing=0
is "no smoothing is refused" $status 2
draws 'BEGIN { for (i = 0; i < 40; i++) print i % 2, 1 + i ":1", 9000 + i ":2" }' >wide.svm
echo '{data: {path: wide.svm}, models: [naive_bayes]}' >e.yaml
try
holds "so is sparse input" err "sparse input"

for damage in 's/^smoothing: .*/smoothing: 0/' 's/^class_counts: .*/class_counts: [0, 0, 0]/' \
    's/ counts: \[/&1, /' 's/variances: \[/&-/' 's/variances: \[[^,]*/variances: [0/' \
    's/levels: \[g0/levels: [g1/' 's/- name: g$/- name: x/'; do
    sed "$damage" good.yaml >damaged.yaml
    run predict damaged.yaml new.csv
    holds "a file is refused after $damage" err "is damaged"
done

done_testing
