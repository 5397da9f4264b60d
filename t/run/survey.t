#!/bin/sh
# Sampling weights, and the count metrics on few rows or groups. The expected values are R's: svymean
# and svyratio of the survey package on a JK1 design with mse = TRUE, whose variance is multiplied
# by G/(G - 1) and put into Wilson's formula, and qbeta.
. "${srcdir:-.}/t/tap.sh"

# The positives are sampled nine times as densely, so their 43 rows weigh as much as seven.
awk -v OFS=, 'BEGIN {
    print "y,first,second,w,tiny,ward"
    for (i = 0; i < 120; i++) {
        y = (5 * i * i + 7 * i + 3) % 101 < 35
        w = (100 + (13 * i) % 47 * 20) * (y ? 1 : 9)
        print y, ((11 * i * i + 7 * i + 3) % 97 + 30 * y + 1) / 130,
            ((23 * i * i + 7 * i + 3) % 97 + 30 * y + 1) / 130, w, w / 100000, i % 15
    }
}' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, positive: 1, weight: w, weight_kind: sampling}
validation: {method: none}
models:
  - {name: first, type: scores, column: first}
  - {name: second, type: scores, column: second}
report: {figures: []}
END

# near NAME GOT WANT [TOLERANCE]
near() {
    ok "$1" awk -v x="$2" -v y="$3" -v e="${4:-1e-7}" \
        'BEGIN { print x, y; exit !(x ~ /^-?[0-9]/ && (x - y) ^ 2 < e ^ 2) }'
}
# limits REPORT METRIC LOW HIGH [TOLERANCE]
limits() {
    near "$1: lower limit of $2" "$(cell "$1/metrics.csv" low model=first metric="$2")" "$3" "$5"
    near "$1: upper limit of $2" "$(cell "$1/metrics.csv" high model=first metric="$2")" "$4" "$5"
}
tested() { cell "$1/comparisons.csv" "$3" model_a=first model_b=second metric="$2"; }

run e.yaml -o rows
limits rows accuracy 0.630287148 0.8260147458
limits rows recall 0.3324866313 0.6705993567
limits rows f1 0.09904540948 0.2856100342
is "weighted rows are compared by the jackknife" "$(tested rows accuracy test)" jackknife
near "its p-value" "$(tested rows accuracy p_value)" 0.9588106343
near "the t test of a loss is svymean's" "$(tested rows brier statistic)" 0.05688151478

run e.yaml -o scaled --set data.weight=tiny
for metric in tp precision mcc roc_auc average_precision log_loss; do
    limits scaled $metric "$(cell rows/metrics.csv low model=first metric=$metric)" \
        "$(cell rows/metrics.csv high model=first metric=$metric)"
done

run e.yaml -o wards --set validation.group=ward
limits wards accuracy 0.6463077988 0.815814281
limits wards recall 0.314276896 0.688718894
limits wards f1 0.0877045862 0.3137407665
near "the p-value with groups" "$(tested wards accuracy p_value)" 0.9506467208
near "the t test with groups" "$(tested wards brier statistic)" 0.06431033482

# Under Jeffreys' prior F1 is 2B/(1 + B), where B is Beta(tp + 1/2, fp + fn + 1).
run e.yaml -o plain --set data.weight= --set data.weight_kind=
limits plain f1 0.3871210519 0.634628341 0.012

run e.yaml -o unset --set data.weight_kind=
holds "large weights of no stated kind are queried" unset/findings.csv weight_kind_unset
run e.yaml -o fractions --set data.weight_kind= --set data.weight=tiny
holds "and so are fractions" fractions/findings.csv weight_kind_unset
run e.yaml -o small --set data.weight_kind= --set data.weight=ward
ok "small whole weights are not" fails grep weight_kind_unset small/findings.csv
run e.yaml -o stated --set data.weight_kind=frequency
ok "nor are those of a stated kind" fails grep weight_kind_unset stated/findings.csv
run e.yaml -o none --set data.weight=
holds "a kind without weights is an error" err "needs \`weight\`"

done_testing
