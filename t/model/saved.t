#!/bin/sh
# Models saved in any format keep giving their predictions, and a damaged one is refused.
. "${srcdir:-.}/t/tap.sh"
frozen=$top/t/model/format-1

# agree A B: the same cells, numbers to nine digits, since processors' exp and log differ in the last.
agree() {
    paste -d , "$1" "$2" | tr -d '\r' | awk -F, '
        { for (i = 1; i <= NF / 2; i++) {
              a = $i; b = $(i + NF / 2)
              if (a != b && !(a ~ /^-?[0-9]/ && (a - b) ^ 2 <= 1e-18 * a ^ 2)) { print; wrong = 1 } } }
        END { exit wrong || NR < 2 }'
}

for model in "$top"/t/model/format-*/*.yaml; do
    name=$(basename "$model" .yaml)
    rows=rows.csv
    [ "$name" = sparse ] && rows=rows.svm
    [ "$name" = scripts ] && rows=../format-2/scripts-rows.csv
    run predict "$model" "$frozen/$rows"
    ok "${model#"$top"/t/model/} predicts what it did when it was saved" agree "${model%.yaml}.csv" out
done
sed -n 's/^type: //p' "$top"/t/model/format-*/*.yaml | tr -d '"' >types
for type in $(sed -n '/^const rx_model_type /{n;s/^ *\.name = "\(.*\)",$/\1/p;}' "$top"/src/model/types/*.c); do
    ok "the type $type has a frozen model" grep -qx "$type" types
done

refused() {
    run predict damaged.yaml "$frozen/rows.csv"
    [ $status -eq 2 ] && grep -q "^damaged.yaml.*$1" err
}
model=$frozen/logistic.yaml
sed 's/^format: 1/format: 3/' "$model" >damaged.yaml
ok "a later format is refused" refused "later runexp"
sed 's/^coefficients: \[/&1, /' "$model" >damaged.yaml
ok "so is a coefficient too many" refused damaged
sed 's/^positive: .*/positive: other/' "$model" >damaged.yaml
ok "and a positive class that is none" refused damaged
sed 's/^format: 1/format: 0/' "$model" >damaged.yaml
ok "and a format that never was" refused damaged
sed 's/^classes: .*/classes: [late, late]/' "$model" >damaged.yaml
ok "and a class that stands twice" refused classes
sed 's/^parameters: .*/parameters: [7]/' "$frozen/baseline.yaml" >damaged.yaml
ok "and a share above 1" refused parameters
accepted=0
for lines in $(seq $(($(wc -l <"$model") - 1))); do
    head -n "$lines" "$model" >damaged.yaml
    refused '' || accepted=$((accepted + 1))
done
is "and the file cut short at any line" $accepted 0

done_testing
