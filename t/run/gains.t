#!/bin/sh
# Gains and the thresholds by budget and by specificity, on rows that can be counted by hand.
. "${srcdir:-.}/t/tap.sh"

# Each line stands for n rows: 70 score 8, 178 score 3 and 752 score 1. Of the 100 positives, they
# hold 60, 38 and 2. `health` is the same marker turned round.
cat >d.csv <<'END'
risk,health,amount,n,y
8,2,5,60,1
3,7,50,38,1
1,9,10,2,1
8,2,7,10,0
3,7,7,140,0
1,9,7,750,0
END
cat >e.yaml <<'END'
data: {path: d.csv, target: y, weight: n}
validation: {method: none}
models:
  - {name: up, type: scores, column: risk, threshold: {top: 0.07}}
  - {name: down, type: scores, column: health, direction: lower, threshold: {top: 0.07}}
report: {figures: []}
END
try() { run e.yaml -o r "$@"; }
gain() { cell r/gains.csv "$1" "model=$2" "share=$3"; }
cuts() { cell r/fits.csv threshold fold=all | head -n 2 | xargs; }
both() { try --set "models.up.threshold=$1" --set "models.down.threshold=$1"; }

try
is "the top 7% are the first tie" "$(gain rows up 0.07) $(gain positives up 0.07)" "70 60"
within "the top 10% take 30 of the next 178 rows" "$(gain positives up 0.1)" 66.4044 66.4045
is "a marker that runs downwards has the same gains" "$(cell r/gains.csv lift model=down)" \
    "$(cell r/gains.csv lift model=up)"
is "the baseline is chance" "$(cell r/gains.csv lift model=baseline | uniq)" 1
holds "the page speaks of the budget" r/index.html "the top 7% hold 60% of the positives, 8.6 times"
is "a budget that is met exactly is spent" "$(cuts)" "5.5 4.5"
is "there is no cost unless costs are stated" "$(gain total_cost up 0.07)" ""

# Flagging none costs 300 + 1,900 + 20, and flagging all costs 900.
try --set 'report.costs={fp: 1, fn: amount}'
is "the cost of the top rows, and of all" "$(gain total_cost up 0.07) $(gain total_cost up 1)" "1930 900"
holds "the page sets it against both" r/index.html \
    "1,930: 290 less than acting on no row, and 1,030 more than acting on every row"
holds "and names the cheapest share" r/index.html "The cheapest share is 25%, at 172,"

both '{top: 0.247}'
is "a tie that does not fit is left out" "$(cuts)" "5.5 4.5"
both '{specificity: 0.8}'
is "a specificity takes the lowest cut that reaches it" "$(cuts)" "2 8"
ok "without a warning" fails grep -q threshold_unreachable r/findings.csv
for rule in 'top: 0.05' 'specificity: 0.995'; do
    both "{$rule}"
    is "$rule can only flag no row" "$(cell r/summary.csv tp | xargs)" "0 0 0"
    holds "which a finding says" r/findings.csv "breaks \`$rule\`"
done
both '{top: 500}'
is "a number of rows is no share" $status 2

echo 'sweep: {models.up.threshold.top: [0.1, 0.3, 1]}' >>e.yaml
run e.yaml -o swept
is "a sweep over budgets" "$(cell swept/sweep.csv tp model=up | xargs)" "60 98 100"

done_testing
