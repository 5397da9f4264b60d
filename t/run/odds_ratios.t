#!/bin/sh
# The analysis `odds_ratios` as a user sees it. The expected numbers are from R: contrasts of glm,
# and summary() of rms's lrm. Sandwiches (robcov, sandwich::vcovCL) have the factor G / (G - 1) and
# Student's t on G - 1 degrees of freedom.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "age,dose,stage,sex,clinic,w,survey,y,lab,site,ward,twice"
    for (i = 0; i < 400; i++) {
        age = 30 + int(50 * uniform()); dose = int(100 * exp(normal() / 2)) / 10
        stage = int(3 * uniform()); sex = int(2 * uniform()); lab = int(100 * normal()) / 10
        z = (age - 55) ^ 2 / 400 + 0.05 * dose * stage + 0.5 * sex + 0.03 * lab - 1.6
        y = (z + 1.7 * normal() > 0)
        printf "%d,%s,%s,%d,c%d,%d,%.1f,%d,%s,%s,%s,%d\n", age, dose, substr("abc", stage + 1, 1), sex,
            i % 40, 1 + i % 3, 0.5 + i % 7 / 2, y, (i % 11 ? lab : ""), (i % 9 ? (i % 2 ? "n" : "s") : ""),
            (!y && i % 10 == 0 ? "rare" : i % 4 ? "east" : "west"), 2 * age
    } }' >d.csv

# odds DATA MODELS [ARGUMENT...]: runs an experiment with those keys under `data` into r/.
odds() {
    printf 'data: {path: d.csv, %s}\nmodels: [%s]\nvalidation: {folds: 2}\n' "$1" "$2" >e.yaml
    echo 'report: {figures: [], analyses: odds_ratios}' >>e.yaml
    shift 2
    rm -rf r
    run e.yaml -o r "$@"
}

# cells 'COLUMN...' COLUMN=TEXT...: those cells of the matching rows of the table.
cells() {
    columns=$1
    shift
    for column in $columns; do cell r/odds_ratios.csv "$column" "$@"; done | xargs
}

# agrees NAME 'COLUMN...' 'NUMBER...' COLUMN=TEXT...: to five significant digits.
agrees() {
    name=$1 wanted=$2 want=$3
    shift 3
    ok "$name" awk -v got="$(cells "$wanted" "$@")" -v want="$want" 'BEGIN { print got
        if (split(got, g) != split(want, w)) exit 1
        for (i in w) if ((g[i] / w[i] - 1) ^ 2 > 4e-10) exit 1 }'
}
adjusted='adjusted low high p_value' crude='crude crude_low crude_high'

four='target: y, features: [age, dose, stage, sex]'
odds "$four" '{name: a, type: logistic}, {name: bent, type: logistic, degree: {age: 2, sex: 2}, terms: log(dose)},
    {name: bs, type: logistic, knots: {age: 2}}, {name: ridge, type: logistic, l2: 1},
    {name: even, type: logistic, class_weight: balanced}, svm' --set 'report.units={age: 10}'
agrees "a step of ten" "unit $adjusted $crude" \
    '10 1.091632 0.9407566 1.266704 0.2479878 1.049641 0.911738 1.208403' model=a column=age
agrees "a level" "rows events $adjusted $crude" \
    '131 79 3.267613 1.964537 5.435017 5.088045e-06 3.170569 1.930736 5.206566' model=a level=c
is "the reference has 1 and no limits" "$(cells "$crude $adjusted" model=a level=a)" "1 1"
agrees "a polynomial" "$adjusted" '1.386988 0.9717692 1.979623 0.07151372' model=bent column=age
is "it names its quartiles, and has no unit" "$(cells 'level unit' model=bent column=age)" \
    "67 vs 44 (third vs first quartile)"
agrees "a logarithm" "$adjusted $crude" \
    '1.542957 1.136115 2.095488 0.005484258 1.583406 1.1857 2.11451' model=bent column=dose
is "two values need no square" "$(cells "$crude" model=bent column=sex)" "$(cells "$crude" model=a column=sex)"
agrees "a B-spline" "$adjusted" '1.707623 0.9067165 3.215972 0.09756603' model=bs column=age
is "only plain logistic models have rows" "$(cell r/odds_ratios.csv model | uniq | xargs)" "a bent bs"
for text in '>3.27 (1.96 to 5.44)<' '>1 (reference)<' '>79 (60.3%)<' '>per 10<' '>1 vs 0<' \
    'Its penalty shrinks' 'Class weights and resampling change' 'the table needs a model of'; do
    holds "the page has $text" r/index.html "$text"
done
holds "the figure draws contrasts" r/figures/coefficients.gp 'age: 67 vs 44'
ok "and no basis term" fails grep -E '\(age|age\^2' r/figures/coefficients.gp
mv r whole
run e.yaml -o r --set 'report.units={age: 10}' --shard 1/2 --threads 1
run e.yaml -o r --set 'report.units={age: 10}' --shard 2/2 --threads 3
run e.yaml -o r --set 'report.units={age: 10}' --resume
ok "shards and threads change no byte" same_tables whole r
run e.yaml -o terms --set 'report.analyses=[]'
holds "without the analysis the figure draws terms" terms/figures/coefficients.gp 'stage=c'
ok "but no basis term" fails grep -E '\(age|age\^2' terms/figures/coefficients.gp

for units in 'agee: 10' 'stage: 2' 'clinic: 2'; do
    odds "$four" logistic --set "report.units={$units}"
    is "the units $units are refused" "$status" 2
    holds "by name" err "\"${units%:*}\""
done

spline='{type: logistic, rcs: {age: 4}, terms: dose*stage}'
odds "$four" "$spline"
agrees "a restricted spline" "$adjusted $crude" \
    '1.6018 0.8541581 3.003851 0.141947 1.204209 0.673232 2.153967' column=age
agrees "a number at the reference level" "$adjusted" '1.027538 0.9705899 1.087827 0.3503962' column=dose
agrees "a level at the median" "$adjusted" '3.42192 1.993904 5.872669 8.036563e-06' level=c
holds "the page names both" r/index.html "dose = 10.15 and stage = a"
odds "$four" '{type: logistic, rcs: 4}'
is "a column that no spline can bend keeps its step" "$(cells 'level unit' column=sex)" 1
odds "$four" "$spline" --set validation.group=clinic
agrees "groups" "$adjusted $crude" \
    '3.42192 1.847835 6.336896 0.0002442183 3.170569 1.784662 5.632723' level=c
agrees "groups with a spline" "$adjusted" '1.6018 0.8690439 2.952398 0.127217' column=age

odds "$four, weight: survey, weight_kind: sampling" logistic
agrees "sampling weights" "rows events $adjusted $crude" \
    '131 79 4.071287 2.282167 7.263 2.607931e-06 3.883548 2.219552 6.795042' level=c
odds "$four, weight: w" "$spline"
weighted=$(cells "rows events $adjusted $crude" column=age)
awk -F, '{ for (i = 0; i < (NR > 1 ? $6 : 1); i++) print }' d.csv >copies.csv
odds "$four" "$spline" --set data.path=copies.csv
agrees "a whole weight is that many copies" "rows events $adjusted $crude" "$weighted" column=age

odds 'target: y, features: [lab, site]' logistic
agrees "a missing number is the mean" "rows $adjusted" '400 1.018003 0.9958214 1.040679 0.1124159' column=lab
holds "and the page counts them" r/index.html "for lab (37)."
agrees "missing values as a level" "rows events $adjusted" \
    '45 25 1.291177 0.6677616 2.496605 0.447482' 'level=(missing)'

odds 'target: y, features: [ward, sex]' '{name: a, type: logistic}, {name: f, type: logistic, firth: true}'
is "a level without events has counts alone" "$(cells "rows events $crude $adjusted" model=a level=rare)" "17 0"
holds "the page says why" r/index.html "No finite odds ratio exists for ward = rare"
agrees "the other levels keep theirs" "$adjusted" '1.018719 0.6323881 1.641063 0.9392309' model=a level=west
# Firth's fit to one categorical column adds a half to each cell of its table.
agrees "Firth's crude odds ratio" crude "$(awk 'BEGIN { print 0.5 / 17.5 * 155.5 / 136.5 }')" model=f level=rare
agrees "Firth's limits are the profile's" "$adjusted" "$(for column in odds_ratio odds_low odds_high p_value; do
    cell r/coefficients.csv $column model=f term=ward=rare
done | xargs)" model=f level=rare

odds 'target: y, features: [age, twice]' logistic
is "a repeated column has no adjusted odds ratio" "$(cells "$adjusted" column=twice)" ""
holds "the page says why" r/index.html "No odds ratio can be estimated for twice"
odds 'target: stage, features: age' softmax
holds "many classes get a way out" r/index.html "the table needs two classes"

done_testing
