#!/bin/sh
# A file in any Unicode spelling gives the report of a clean one, and format 1 predicts as it did.
. "${srcdir:-.}/t/tap.sh"
acute=$(printf '\314\201') wide=$(printf '\343\200\200') unseen=$(printf '\342\200\213')

draws 'BEGIN { print "clé,durée,thé,étage,note,état"
    split("café,moka,thé", drink, ","); split("très léger,很好喝,amer", note, ",")
    for (i = 1; i <= 90; i++) {
        x = int(20 * uniform()); d = 1 + int(3 * uniform())
        printf "é%c%c,%.1f,%s,%d,%s,%s\n", 97 + i % 9, 97 + i % 5, x - 4.5, drink[d], i % 2 + 1,
            note[1 + int(3 * uniform())], (x / 5 + d + normal() > 4 ? "payé" : "dû") } }' >clean.csv
# The header and every other row get decomposed letters, odd spaces and full-width numbers.
sed "s/é/e$acute/g; s/,/$wide,$unseen/g; s/5/５/g; s/2/２/g; s/\\./．/; s/-/－/; n" clean.csv >odd.csv
experiment() {
    cat <<END
data: {path: $1, target: état, positive: payé, text: note, categorical: étage, reference: {thé: thé}}
validation: {group: clé}
models: [{name: m, type: logistic, l2: 1, features: [durée, thé, étage, note], terms: [durée^2]}]
report: {figures: []}
END
}
experiment clean.csv >clean.yaml
experiment odd.csv >odd.yaml
cp clean.csv "cafe$acute.csv"
experiment café.csv | sed "s/é/e$acute/g" >typed.yaml
for name in clean odd typed; do
    run $name.yaml -o $name
    is "the $name experiment runs" $status 0
done
ok "odd spellings in the file change no table" same_tables clean odd
ok "nor do those in the experiment, whose path stays as typed" same_tables clean typed
holds "a model with accents has format 2" clean/models/m.yaml "format: 2"
"$RUNEXP" predict clean/models/m.yaml clean.csv >want
run predict clean/models/m.yaml odd.csv
ok "it predicts the same from either spelling" cmp want out

sed 's/^data: {/&id: clé, /' odd.yaml >ids.yaml
run ids.yaml -o ids
cut -d , -f 1 odd.csv | sed 1d | sort >spelled
cell ids/predictions.csv clé model=m | sort >copied
ok "ids are copied as they are spelled" cmp spelled copied
is "though as groups they are merged" "$(cell ids/predictions.csv score model=m)" \
    "$(cell clean/predictions.csv score model=m)"
run predict ids/models/m.yaml odd.csv
cell out clé | sort >copied
ok "and predict copies them too" cmp spelled copied

for name in clean odd; do
    sed "s/{group: clé}/{method: file, path: $name.csv}/" clean.yaml >second.yaml
    run second.yaml -o second-$name --set "data.positive=paye$acute"
done
ok "a second file and --set may have another spelling" same_tables second-clean second-odd

sed 's/,/;/g; s/\./,/' clean.csv | sed "s/;/$wide;/g" >commas.csv
experiment commas.csv >commas.yaml
run commas.yaml -o commas
is "odd spaces hide no decimal comma" "$(cat commas/coefficients.csv)" "$(cat clean/coefficients.csv)"

# labels A B [KEY]: runs on a column that has these two labels.
labels() {
    awk -v a="$1" -v b="$2" 'BEGIN { print "c,y"; for (i = 0; i < 40; i++) print (i % 3 ? a : b) "," i % 2 }' >two.csv
    echo "{data: {path: two.csv, target: y, ${3:-}}, models: [{name: m, type: logistic}], report: {figures: []}}" >two.yaml
    run two.yaml -o two
    echo "$(grep -c similar_labels two/findings.csv) $(grep '^format' two/models/m.yaml)"
}
is "labels of two widths are similar" "$(labels ＧＯ GO)" "1 format: 1"
is "as are those of half-width kana" "$(labels ｶﾞｽ ガス)" "1 format: 2"
is "and of other spacing" "$(labels "山田${wide}花" 山田花)" "1 format: 1"
is "and with a final period, in any case" "$(labels "Elm Co." "elm co")" "1 format: 1"
is "unless exact_labels is set" "$(labels Co. Co "exact_labels: false")" "0 format: 1"
is "an inner period is a difference" "$(labels A1.1 A11)" "0 format: 1"
is "a label that was trimmed needs format 2" "$(labels "a$wide" b)" "0 format: 2"

done_testing
