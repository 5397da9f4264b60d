#!/bin/sh
# The analysis `effects` as a user sees it. The expected means and limits are from R's glm, lm with
# sandwich::vcovCL (HC0), nnet::multinom and nls, by the delta method with numerical gradients.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "x,g,k,clinic,w,y,kind,amount,level"
    for (i = 0; i < 240; i++) {
        x = int(1000 * uniform() + 100) / 100; g = int(3 * uniform()); k = int(4 * uniform())
        z = 0.3 * x - 2 + 0.4 * g - 0.05 * g * x + 0.2 * k
        y = (z + 1.7 * normal() > 0); t = z + 1.5 * normal()
        printf "%s,%s,%d,c%d,%d,%d,%s,%.3f,%.3f\n", x, substr("abc", g + 1, 1), k, i % 30, 1 + i % 3,
            y, (t < -0.5 ? "low" : t < 1 ? "mid" : "top"), z + normal(), 5 / (1 + exp(6 - x)) + 0.3 * normal()
    } }' >d.csv

# effects DATA MODELS [ARGUMENT...]: runs an experiment with those keys under `data` into r/.
effects() {
    printf 'data: {%s}\nmodels: [%s]\nvalidation: {folds: 2}\n' "$1" "$2" >e.yaml
    echo 'report: {figures: [], analyses: effects}' >>e.yaml
    shift 2
    rm -rf r
    run e.yaml -o r "$@"
}

# agrees NAME 'MEAN LOW HIGH' COLUMN=TEXT...: that row of the table has these numbers.
agrees() {
    name=$1 want=$2
    shift 2
    got=$(for column in predicted low high; do cell r/effects.csv $column "$@"; done | xargs)
    ok "$name" awk -v got="$got" -v want="$want" 'BEGIN { print got; split(want, w)
        if (split(got, g) != 3) exit 1
        for (i in w) if ((g[i] - w[i]) ^ 2 > 4e-12) exit 1 }'
}

rows='path: d.csv, features: [g, x, k]'
effects "$rows, target: y" '{name: a, type: logistic, terms: g*x}, {name: b, type: softmax, terms: g*x},
    {name: c, type: logistic, l2: 1}, {name: d, type: logistic, calibrate: platt}'
agrees "a level in a product" '0.3984108 0.2934073 0.5136742' model=a column=g value=b
agrees "the last step" '0.7497239 0.6404363 0.8343840' model=a column=x value=10.81025
agrees "softmax on two classes" '0.3984108 0.2934073 0.5136742' model=b column=g value=b
is "a few numbers are listed" "$(cell r/effects.csv value model=a column=k | xargs)" "0 1 2 3"
is "a penalty or a calibration leaves no limits" \
    "$(cell r/effects.csv low model=c | xargs)$(cell r/effects.csv low model=d | xargs)" ""
holds "and the page says why" r/index.html "uncertainty of the calibration"
holds "it names the strongest column" r/index.html "moves most with &quot;x&quot; (from"
ok "each model has a figure" test -s r/figures/effects-4.gp
mv r whole
run e.yaml -o r --shard 1/2 --threads 1
run e.yaml -o r --shard 2/2 --threads 3
run e.yaml -o r --resume
ok "shards and threads change no byte" same_tables whole r

effects "$rows, target: amount" linear --set validation.group=clinic
agrees "groups give a sandwich with Student's t" '0.5087185 0.2930890 0.7243481' column=k value=3
effects "$rows, target: kind" 'softmax, ovr'
agrees "three classes" '0.3193943 0.2375471 0.4141250' model=softmax class=top column=k value=3
is "separate fits have no limits" "$(cell r/effects.csv low model=ovr | xargs)" ""
effects "path: d.csv, features: x, target: level" logistic_curve
agrees "a curve's parameters" '4.9532029 4.8658936 5.0405122' value=10.81025

awk -F, '{ for (i = 0; i < (NR > 1 ? $5 : 1); i++) print }' d.csv >copies.csv
effects "path: copies.csv, features: [g, x, k], target: y" logistic
last=$(tail -n 5 r/effects.csv | head -n 1)
effects "$rows, target: y, weight: w" logistic
agrees "a weight counts as copies of its row" "$(echo "$last" | cut -d, -f5-7 | tr ',\r' '  ' | xargs)" \
    column=x "value=$(echo "$last" | cut -d, -f4)"

effects "path: d.csv, features: [x, clinic], text: clinic, target: y" '{type: logistic, l2: 1}'
holds "text is left out, with the reason" r/index.html "&quot;clinic&quot; (free text)"
awk 'BEGIN { for (i = 0; i < 40; i++) print i % 2, 1 + i % 3 ":1 500000:" i }' >d.svm
effects "path: d.svm" '{type: logistic, l2: 1}'
holds "and so is wide sparse input" r/index.html "(sparse input)"

done_testing
