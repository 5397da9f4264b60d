#!/bin/sh
# Every shipped experiment runs, is listed, and shows what it says it does.
. "${srcdir:-.}/t/tap.sh"

for file in "$top"/experiments/*.yaml; do
    name=$(basename "$file" .yaml)
    run "$file"
    is "$name runs" $status 0
    holds "$name is listed" "$top/experiments/README.md" "\`$name.yaml\`"
    ok "$name converges" fails grep not_converged err
done
value() { cell "reports/$1/summary.csv" "$2" "model=$3"; }

# scikit-learn on the same data: accuracy 0.985, F1 under 0.01 and AUC 0.80; weighted, 0.86 and
# 0.12; with a tuned threshold, F1 0.21.
within "the plain model is accurate" "$(value imbalanced accuracy plain)" 0.984 0.986
within "and finds next to nobody" "$(value imbalanced f1 plain)" 0 0.02
within "though it ranks well" "$(value imbalanced roc_auc plain)" 0.79 0.81
within "class weights cost accuracy" "$(value imbalanced accuracy weighted)" 0.85 0.87
within "and raise F1" "$(value imbalanced f1 weighted)" 0.11 0.13
within "a tuned threshold raises it more" "$(value imbalanced f1 'tuned threshold')" 0.16 0.22
ok "no person is on both sides of a split" fails grep -q repeated_ reports/imbalanced/findings.csv
holds "class weights spoil the probabilities" reports/imbalanced/findings.csv miscalibrated,weighted
holds "the report says that accuracy misleads" reports/imbalanced/findings.csv accuracy_misleads

is "the textbook AUCs" "$(cell reports/roc-basics/summary.csv roc_auc | tr '\n' ' ')" "1 0.96 0.78 0.5 0.5 "
is "all minimizers reach one optimum" \
    "$(cell reports/minimizers/fits.csv objective fold=all | grep . | cut -c 1-8 | uniq | wc -l)" 1
cell reports/imbalance-sweep/sweep.csv accuracy model=plain >accuracy
cell reports/imbalance-sweep/sweep.csv f1 model=plain >f1
is "the sweep has its runs" "$(grep -c . f1)" 7
ok "accuracy rises as positives grow rare" sort -c -g accuracy
ok "while F1 falls" sort -c -g -r f1
holds "the plain fit is separated" reports/separation/findings.csv separation,plain,rare_variant
within "Firth's is finite" "$(cell reports/separation/coefficients.csv high model=firth term=rare_variant=yes)" 1 15
holds "a line leaves its mark on the residuals" reports/basis-functions/findings.csv residuals_
within "the square leaves only the noise, whose SD is 0.5" "$(value basis-functions rmse parabola)" 0.45 0.55
is "a cut leaves the soft guesses alone" "$(value hard-and-soft log_loss 'cut at 0.9')" \
    "$(value hard-and-soft log_loss 'cut at 0.5')"
is "a line ranks as the logistic curve does" "$(value linear-probability roc_auc 'straight line')" \
    "$(value linear-probability roc_auc logistic)"
within "the growth curve levels off at 10" "$(cell reports/growth-curve/coefficients.csv estimate term=L)" 9.7 10.3
within "softmax has a lower log loss than one-vs-rest" "$(cell reports/softmax-and-ovr/comparisons.csv high \
    model_a=softmax model_b=one-vs-rest metric=log_loss)" -1 0
within "Independents are the hardest to find" \
    "$(cell reports/softmax/metrics.csv value 'model=all answers' metric=recall class=Independent)" 0 0.3
within "the lasso keeps few words" "$(cell reports/spam/coefficients.csv estimate model=lasso | grep -cvx 0)" 12 19
within "trees have a lower log loss than a line" "$(cell reports/line-and-trees/comparisons.csv low \
    model_a=line model_b=trees metric=log_loss)" 0.03 1

calls=reports/whom-to-call
within "calling a tenth costs less than calling no one, at 19.9" "$(value whom-to-call cost budget)" 14 17
within "and keeps near its budget of 200 calls" \
    $(($(value whom-to-call tp budget) + $(value whom-to-call fp budget))) 180 220
holds "the model is weak in the west" $calls/findings.csv "lower where region is 'west'"
within "support calls drive the risk" \
    "$(cell $calls/importance.csv low model=budget column=support_calls)" 0.02 0.05
run predict $calls/models/budget.yaml "$top/experiments/data/customers-next-month.csv" \
    --top 50 --explain 3 --id region --id value
is "the list has 50 customers, each with three reasons" \
    "$(cell out customer | sort -u | grep -c '^C2') $(cell out reason_3 | grep -c .)" "50 50"

# The data were drawn with an odds ratio of 1.73 for the marker, and a higher risk at the second site.
paper=reports/readmission
within "the marker's interval starts below its true odds ratio" \
    "$(cell $paper/odds_ratios.csv low model=extended column=marker)" 1.4 1.73
within "and ends above it" "$(cell $paper/odds_ratios.csv high model=extended column=marker)" 1.73 2.4
within "the bend of age is found" "$(cell $paper/terms.csv p_value model=extended 'column=age (non-linear)')" 0 0.01
within "the guide has the corrected C-statistic" \
    "$(cell $paper/optimism.csv corrected model=extended metric=roc_auc)" 0.7895 0.7905
run "$top/experiments/readmission.yaml" -o second-site --set validation.folds= \
    --set validation.method=file --set "validation.path=$top/experiments/data/readmission-second-site.csv"
holds "the risks are too low at the second site" second-site/findings.csv miscalibrated,extended
holds "as the guide shows" "$top/docs/guide-paper.md" "$(grep '^The probabilities of' out || echo no such line)"

run reports/imbalanced/experiment.yaml -o again
ok "a report's experiment.yaml gives that report again" same_tables reports/imbalanced again

done_testing
