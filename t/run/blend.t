#!/bin/sh
# Blends and shared fits as a user meets them: the sums, the same bytes however the work is done,
# explanations, analyses and refusals.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "a,b,site,given,y,kind,amount"
    for (i = 0; i < 240; i++) {
        a = normal(); b = normal(); site = int(3 * uniform()); m = a + b * b - 1 + site / 2
        z = m + normal()
        printf "%.3f,%.3f,s%d,%.1f,%d,k%d,%.3f\n", a, b, site, 1 / (1 + exp(-2 * m - normal())),
            (z > 0), (z > -0.5) + (z > 1), z } }' >d.csv
head -n 41 d.csv >new.csv

# experiment NAME TARGET MODEL...
experiment() {
    file=$1.yaml
    printf 'data: {path: d.csv, target: %s, features: [a, b, site]}\n' "$2" >"$file"
    printf 'validation: {folds: 3}\nreport: {figures: [], predictions: true}\nmodels:\n' >>"$file"
    shift 2
    printf '  - {%s}\n' "$@" >>"$file"
}
line='name: line, type: logistic, features: [a, site]'
cut='name: cut, type: logistic, features: [a, site], threshold: f1, calibrate: platt'
trees='name: trees, type: boosting, depth: 2, learning_rate: 0.3'
experiment all y 'name: mix, type: blend, of: [line, trees]' "$line" "$cut" "$trees" \
    'name: margin, type: svm, calibrate: isotonic' 'name: old, type: scores, column: given' \
    'name: top, type: blend, of: [mix, margin, old], threshold: youden, calibrate: platt'
run all.yaml -o all -j 1
is "blends of any models run, in any order" $status 0
holds "the page has the weights" all/index.html "The members of"
holds "and the methods text the blend" all/methods.md "a blend of other models"

for model in mix line trees; do
    run predict all/models/$model.yaml new.csv
    cell out p_1 >$model.p
done
weight() { cell "$1/blend_weights.csv" weight model=mix "member=$2"; }
within "the saved blend's log-odds are the weighted sum of its members'" "$(paste mix.p line.p trees.p |
    awk -v u="$(weight all line)" -v v="$(weight all trees)" 'function odds(p) { return log(p / (1 - p)) }
        { sum += (odds($1) - u * odds($2) - v * odds($3)) ^ 2 } END { if (NR == 40) print sum }')" 0 1e-12

run all.yaml -o threads -j 4
ok "threads change no byte" same_tables all threads
run all.yaml -o shards --shard 2/3
run all.yaml -o shards --resume
ok "nor do shards" same_tables all shards

# Each model alone must give what it gave among its relatives.
for model in "$line" "$cut" "$trees"; do
    name=${model#name: } name=${name%%,*}
    experiment alone y "$model"
    run alone.yaml -o alone
    ok "'$name' is saved the same without its relatives" cmp "alone/models/$name.yaml" "all/models/$name.yaml"
    is "and has the same held-out loss" "$(cell alone/summary.csv log_loss "model=$name")" \
        "$(cell all/summary.csv log_loss "model=$name")"
done

experiment split y "$line" "$trees" 'name: mix, type: blend, of: [line, trees], threshold: f1'
sed 's/^validation:.*/validation: {method: file, path: test.csv}/' split.yaml >file.yaml
cp new.csv test.csv
run file.yaml -o honest
awk -F, -v OFS=, 'NR > 1 { $5 = 1 - $5 } 1' new.csv >test.csv
run file.yaml -o flipped
ok "held-out outcomes teach a blend nothing" cmp honest/models/mix.yaml flipped/models/mix.yaml
run split.yaml -o analysed --set report.resamples=20 \
    --set 'report.analyses=[importance, effects, learning_curve, optimism]'
for table in importance effects learning_curve optimism; do
    ok "a blend has its $table" grep -q '^mix,' analysed/$table.csv
done

experiment many kind 'name: line, type: softmax, features: [a, site]' "$trees" \
    'name: mix, type: blend, of: [line, trees]'
run many.yaml -o many
for model in mix line trees; do
    run predict many/models/$model.yaml new.csv
    cell out p_k0 >first && cell out p_k2 | paste first - | awk '{ print log($1 / $2) }' >$model.p
done
within "with many classes, log-probabilities are summed" "$(paste mix.p line.p trees.p |
    awk -v u="$(weight many line)" -v v="$(weight many trees)" \
        '{ sum += ($1 - u * $2 - v * $3) ^ 2 } END { if (NR == 40) print sum }')" 0 1e-6

experiment amounts amount 'name: line, type: linear, features: [a, site]' \
    'name: curve, type: linear, features: [a, b], degree: 2' 'name: mix, type: blend, of: [line, curve]'
run amounts.yaml -o amounts
within "in a regression the blend beats both members" "$(cell amounts/summary.csv rmse model=mix)" 0.8 \
    "$(cell amounts/summary.csv rmse model=curve)"

for model in mix line curve; do
    run predict amounts/models/$model.yaml new.csv --explain 3
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "base") at = i; next }
        { for (i = at + 1; i < NF; i += 2) if ($i == "a") printf "%s %.12g\n", $at, $(i + 1) }' out >$model.p
done
within "its base and a column's contribution are the weighted sums of the members'" "$(paste mix.p line.p curve.p |
    awk -v u="$(weight amounts line)" -v v="$(weight amounts curve)" \
        '{ sum += ($1 - u * $3 - v * $5) ^ 2 + ($2 - u * $4 - v * $6) ^ 2 } END { if (NR == 40) print sum }')" 0 1e-15

experiment plane y 'name: left, type: logistic, features: a' 'name: right, type: svm, features: b, calibrate: platt' \
    'name: mix, type: blend, of: [left, right]'
run plane.yaml -o plane --set 'report.figures=[svg]'
ok "members with one feature each give the blend a boundary" test -s plane/figures/boundary-3.dat
run predict plane/models/mix.yaml new.csv --explain 2
is "a calibrated member leaves all rows the same base" "$(cell out base | awk '{ printf "%.8f\n", $1 }' | sort -u | wc -l | tr -d ' ')" 1

# No positive training row has the flag, so naive Bayes gives a flagged row log-odds of billions.
draws 'BEGIN { print "a,flag,y"
    for (i = 0; i < 200; i++) printf "%.3f,%d,%d\n", (1 + 3 * (i % 2)) * normal(), i % 10 == 0, i % 2 }' >flags.csv
printf 'a,flag\n0,1\n' >flagged.csv
echo '{data: {path: flags.csv, target: y}, validation: {folds: 2}, report: {figures: []}, models:
    [{name: sure, type: naive_bayes}, {name: mix, type: blend, of: [sure]}]}' >sure.yaml
run sure.yaml -o sure
run predict sure/models/mix.yaml flagged.csv --explain 1
within "a member moves the log-odds by 30 at most" "$(cell out score)" -30.000001 -29.999999
within "and so does its reason" "$(cell out contribution_1)" -31 -20

# refused TEXT MODEL...
refused() {
    text=$1
    shift
    experiment bad y "$line" "$@"
    run bad.yaml --check
    [ $status -eq 2 ] && tap_holds err "$text"
}
ok "an unknown member is refused" refused 'did you mean line' 'type: blend, of: [lime]'
ok "so is one named twice" refused '"line" twice' 'type: blend, of: [line, line]'
ok "the blend itself" refused "'m' would contain itself" 'name: m, type: blend, of: [line, m]'
ok "a cycle" refused "would contain itself" 'name: m, type: blend, of: [n]' 'name: n, type: blend, of: [m]'
ok "and a member without probabilities" refused "'svm' gives only scores" 'type: svm' \
    'type: blend, of: [line, svm]'

sed 's/^weights: \[/&1, /' all/models/mix.yaml >damaged.yaml
run predict damaged.yaml new.csv
holds "a saved blend with a weight too many is refused" err damaged

done_testing
