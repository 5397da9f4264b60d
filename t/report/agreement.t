#!/bin/sh
# The tables, the figures' data and the page of one run agree with each other, column by column.
. "${srcdir:-.}/t/tap.sh"

# block FIGURE N: the rows of the N-th block of a figure's data, from 0.
block() { awk -v n="$2" 'NF == 0 { blank++; next } int(blank / 2) == n' "r/figures/$1.dat"; }
field() { cut -d' ' -f"$1" | xargs; }
rounded() { xargs printf '%.3f\n' | xargs; }
# every TABLE CONDITION: the table has rows, and awk's CONDITION on v["column"] holds in each.
every() {
    ok "$1.csv: $2" awk -F, 'function near(a, b) { return (a - b)^2 < 1e-16 * (1 + b^2) }
        { sub(/\r$/, "") } NR == 1 { split($0, names); next }
        { for (i in names) v[names[i]] = $i } !('"$2"') { print; bad = 1 }
        END { exit bad || NR < 2 }' "r/$1.csv"
}

cat >run.yaml <<'END'
data: {synthetic: {shape: blobs, rows: 300, features: 2, distance: 1.5, positive_share: 0.3}}
validation: {method: holdout}
models: [{name: weak, type: logistic, features: x2}, {name: full, type: logistic}]
report: {figures: [], rank_by: roc_auc}
END
run run.yaml -o r
sed 's/<[^>]*>/ /g' r/index.html | tr -s ' \n' ' ' >words
metric() { cell r/metrics.csv "$1" "model=$2" "metric=$3" class=; }

every metrics 'v["low"] == "" || v["low"] <= v["high"]'
every comparisons 'v["low"] == "" || v["low"] <= v["high"]'
every comparisons 'v["p_value"] <= v["p_adjusted"]'
every coefficients 'near(v["estimate"] / v["std_error"], v["statistic"])'
every coefficients 'v["odds_low"] == "" || near(exp(v["low"]), v["odds_low"])'
every terms 'v["df"] == 1 && v["p_value"] <= 1'
every thresholds 'v["threshold"] > 0.015 || v["recall"] > v["precision"]'
is 'confusion.csv has the actual class first' \
    "$(cell r/confusion.csv count model=baseline actual=1 predicted=0)" "$(metric value baseline fn)"
is 'calibration.csv observes whole numbers of positives' \
    "$(tr -d '\r' <r/calibration.csv | awk -F, '$1 == "full" { n += $4 * $6 } END { printf "%.4f", n }')" \
    "$(metric value baseline fn).0000"

is 'the bar of accuracy' "$(block accuracy_vs_f1 1 | field 2)" "$(metric value full accuracy)"
is 'the bar of F1' "$(block accuracy_vs_f1 4 | field 2)" "$(metric value full f1)"
area() { awk 'NR > 1 { sum += ($1 - x) * ($2 + y) / 2 } { x = $1; y = $2 } END { print sum }'; }
for model in 0:weak 1:full; do
    within "the area under the drawn ROC curve of ${model#*:} is its AUC" \
        "$(block roc "${model%:*}" | area | awk -v auc="$(metric value "${model#*:}" roc_auc)" \
            '{ print $1 - auc }')" -0.02 0.02
done
within 'the drawn PR curve ends near the prevalence' "$(block pr 0 | tail -n 1 | field 2)" 0.2 0.5
is 'the second panel of thresholds is recall' "$(block thresholds 4 | field 2)" \
    "$(cell r/thresholds.csv recall model=full | xargs)"
is 'a decision curve starts at the net benefit' "$(block decision_curve 1 | head -n 1 | field 2)" \
    "$(cell r/thresholds.csv net_benefit model=full | grep . | head -n 1)"
is 'calibration has the observed share upwards' "$(block calibration 1 | field 2)" \
    "$(cell r/calibration.csv observed model=full | xargs)"
is 'the first panel of loss is the training loss' "$(block loss 1 | field 2)" \
    "$(cell r/loss.csv train_loss model=full | xargs)"

holds "the page gives a metric with its interval" words \
    "full $(metric value full roc_auc | rounded) $(metric low full roc_auc | rounded) to $(metric high full roc_auc | rounded)"
holds 'and the costs in the order of their headings' words \
    "full $(for count in tp fn fp tn; do metric value full $count; done | xargs)"
holds 'in a pair the better model comes first' words \
    "full minus weak $(cell r/comparisons.csv difference model_a=weak model_b=full metric=roc_auc | tr -d - | rounded)"
holds 'the best row stands out' r/index.html \
    '<tr class="best"><th class="model" style="--colour:#D55E00">full'
holds 'the baseline is grey' r/index.html '--colour:#808080">baseline'
is 'every row of a table is closed' "$(grep -o '</tr>' r/index.html | wc -l)" \
    "$(grep -o '<tr[ >]' r/index.html | wc -l)"

done_testing
