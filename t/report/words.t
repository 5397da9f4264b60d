#!/bin/sh
# Clinicians' names for metrics are accepted, and `report.words: clinical` prints them.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "x,z,site,y"
    for (i = 0; i < 400; i++) { y = i % 8 == 0; print normal() + 1.5 * y "," normal() "," i % 3 "," y } }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
models:
  - {name: a, type: logistic, l2: [1, 10], tune: {metric: roc_auc}, threshold: {recall: 0.9}}
  - {name: b, type: logistic, features: x, threshold: {precision: 0.5}}
report: {figures: [], rank_by: roc_auc, by: site, analyses: [importance, learning_curve]}
END
sed 's/recall/sensitivity/; s/precision/ppv/; s/metric: roc_auc/metric: auc/; s/roc_auc/c_statistic/' e.yaml >other.yaml
run e.yaml -o standard
run other.yaml -o other
ok "the other names give the same tables" same_tables standard other

run e.yaml -o r --set report.words=clinical
holds "the terminal and the verdict use the clinical words" out "by C-statistic"
holds "so does the page" r/index.html "Sensitivity is the share"
holds "its first table has the specificity" r/index.html ">Specificity</th><th class=\"n\">PPV</th><th class=\"n\">NPV<"
holds "and a figure" r/figures/thresholds.gp "PPV"
cat out r/index.html r/figures/*.gp | sed 's/[Aa]verage precision//g; s/precision-recall curves//' >shown
ok "no standard word is left" fails grep -wE 'AUC|[Rr]ecall|[Pp]recision' shown
ok "the tables keep their names" cmp standard/metrics.csv r/metrics.csv

run e.yaml -o r --set report.words=clinical --set models.b.name=recall
holds "a user's own name stays" out "'recall'"

done_testing
