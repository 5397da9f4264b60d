#!/bin/sh
# Costs and the rules that need no model, on rows whose totals can be counted by hand.
. "${srcdir:-.}/t/tap.sh"

# Each line stands for n rows. Cutting at 0.1 misses 2 positives and flags 150 negatives; cutting
# at 0.5 misses 40 and flags 10, and has the better F1. There are 100 positives and 900 negatives.
cat >d.csv <<'END'
risk,amount,n,y
0.8,5,60,1
0.3,50,38,1
0.05,10,2,1
0.8,7,10,0
0.3,7,140,0
0.05,7,750,0
END
cat >e.yaml <<'END'
data: {path: d.csv, target: y, weight: n}
validation: {method: none}
models:
  - {name: wary, type: scores, column: risk, threshold: 0.1}
  - {name: strict, type: scores, column: risk, threshold: 0.5}
report: {figures: []}
END
try() { run e.yaml -o r "$@"; }
costs() { cell r/summary.csv cost | tr '\n' ' '; }

try
is "without costs F1 prefers the strict model" "$(cell r/verdict.csv first)" strict
is "flagging all has the precision of the prevalence" "$(cell r/trivial.csv precision rule=flag_all)" 0.1
is "and no cost" "$(cell r/trivial.csv cost rule=flag_all)" ""
ok "the rules stay out of the comparisons" fails grep -q flag_ r/comparisons.csv

try --set 'report.costs={fp: 1, fn: 20}'
is "the mean costs" "$(costs)" "0.19 0.81 2 "
is "those of the rules" "$(cell r/trivial.csv cost | tr '\n' ' ')" "0.9 2 "
is "and of another threshold" "$(cell r/thresholds.csv cost model=wary threshold=0.6)" 0.81
is "the cheaper model wins" "$(cell r/verdict.csv rank_by) $(cell r/verdict.csv best)" "cost wary"
is "the paired difference" "$(cell r/comparisons.csv difference metric=cost model_a=wary model_b=strict)" -0.62
holds "the page gives the total" r/index.html ">810 <"
ok "the figure is written" test -s r/figures/cost.gp
cp -R r first
run first/experiment.yaml -o again
ok "the resolved experiment keeps the costs" same_tables first again

try --set 'report.costs={fp: 1, fn: 200}'
within "two dear misses leave the cost uncertain, as Jeffreys's 6.4 misses do" \
    "$(cell r/metrics.csv high model=wary metric=cost)" 1.38 1.48
within "and the lead over flagging every row is no more than noise" \
    "$(cell r/verdict.csv best | grep -c wary)" 0 0

try --set 'report.costs={fp: 2, fn: amount, tp: -1, tn: -0.5}'
is "a column and gains" "$(costs)" "-0.153 1.435 1.77 "
try --set 'report.costs={fp: 10, fn: amount}' --set models.wary.threshold=cost
is "a threshold learned from a column of costs" "$(cell r/fits.csv threshold model=wary fold=all)" 0.175
try --set 'report.costs={fp: 20, fn: amount}' --set models.wary.threshold=cost
is "moves as false alarms get dearer" "$(cell r/fits.csv threshold model=wary fold=all)" 0.55

try --set 'models.wary.threshold={cost_fp: 1, cost_fn: 20}'
is "a threshold's costs rank the models" "$(cell r/verdict.csv first) $(costs)" "wary 0.19 0.81 2 "
try --set 'models.wary.threshold={cost_fp: 1, cost_fn: 20}' --set 'models.strict.threshold={cost_fp: 1, cost_fn: 2}'
is "unless the thresholds disagree" "$(cell r/verdict.csv rank_by)" f1

for key in models.wary.threshold report.rank_by; do
    try --set $key=cost
    holds "$key cannot be cost without costs" err "needs costs"
done
try --set 'report.costs={fp: 1}'
holds "both errors need a cost" err "is missing under"
try --set 'report.costs={fp: 1, fn: y}'
holds "the target is no cost" err "is the target"
sed 's/,50,/,,/' d.csv >gap.csv
try --set 'report.costs={fp: 1, fn: amount}' --set data.path=gap.csv
holds "a missing cost is refused at its line" err "gap.csv:3"
sed 's/,50,/,lots,/' d.csv >word.csv
try --set 'report.costs={fp: 1, fn: amount}' --set data.path=word.csv
holds "and so is a word" err "word.csv:3"

draws 'BEGIN { print "x,amount,site,three,y"
    for (i = 0; i < 300; i++) { y = i % 4 == 0
        print normal() + 1.5 * y "," 1 + int(20 * uniform()) "," i % 25 "," i % 3 "," y } }' >fit.csv
cat >fit.yaml <<'END'
data: {path: fit.csv, target: y, ignore: three}
validation: {group: site, repeats: 2}
models:
  - {name: m, type: logistic, l2: [1, 1e6], tune: {metric: cost}, threshold: cost}
report: {figures: [], costs: {fp: 1, fn: amount}}
END
run fit.yaml -o r
is "cost tunes a penalty" "$(cell r/fits.csv l2 model=m fold=all)" 1
is "a column of costs is no feature" "$(cell r/coefficients.csv term term=amount)" ""
is "each row is charged its own amount, in groups and repeats" "$(cell r/trivial.csv cost rule=flag_none)" \
    "$(awk -F, 'NR > 1 { sum += $2 * $5 } END { printf "%.12g", sum / 300 }' fit.csv)"
printf 'x\n2\n' >new.csv
run predict r/models/m.yaml new.csv
is "a saved model does not need the column" $status 0
run fit.yaml -o r --set 'models.m.features=[x, amount]'
is "a listed column of costs is a feature" "$(cell r/coefficients.csv term term=amount)" amount
run fit.yaml -o r --set data.target=three --set data.ignore=y
holds "three classes are refused" err "needs two classes"

{ cat e.yaml && echo 'sweep: {report.costs.fn: [2, 20]}'; } >sweep.yaml
run sweep.yaml -o s --set report.costs.fp=1
holds "a sweep over the costs names no best run" out "The costs differ between runs"
run sweep.yaml -o s --set report.costs.fp=1 --set report.rank_by=f1
holds "but other metrics can be compared" out "F1 is best at"

# Ten positives cost 1 each and one costs 90, so they count as 100 * 100 / 8110 rows.
printf 'risk,amount,n,y\n0.8,1,10,1\n0.3,90,1,1\n0.2,1,50,0\n' >d.csv
try --set 'report.costs={fp: 1, fn: amount}'
holds "the page warns of uneven costs" r/index.html "so uneven that they count as about 1."
try --set 'report.costs={fp: 1, fn: 90}'
is "but not of equal ones" "$(grep -c 'so uneven' r/index.html)" 0

done_testing
