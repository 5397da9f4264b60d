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
within "a tuned threshold raises it more" "$(value imbalanced f1 'tuned threshold')" 0.18 0.24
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

run reports/imbalanced/experiment.yaml -o again
ok "a report's experiment.yaml gives that report again" same_tables reports/imbalanced again

done_testing
