#!/bin/sh
# As a penalty vanishes, every odds ratio must become that of the fit without one.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "x,g,h,two,three"
    for (i = 0; i < 900; i++) { x = 2 + normal(); g = i % 3; h = int(i / 3) % 2
        z = 0.4 * x * (g - 1) + h * (g == 2) - 0.5 * g + 2 * normal()
        print x ",g" g ",h" h "," (z > 0) ",c" (z > -1) + (z > 1) } }' >d.csv

# largest_gap MODEL: between its log odds ratios and those of the model `free`, or 0 where that
# has no such row.
largest_gap() {
    awk -F, -v model="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $1 == "free" { want[$2, $3] = log($at["odds_ratio"]); wanted++ }
        $1 == model { matched += ($2, $3) in want; gap = log($at["odds_ratio"]) - want[$2, $3]
                      if (gap * gap > most) most = gap * gap }
        END { if (wanted && matched == wanted) print sqrt(most) }' r/coefficients.csv
}

for pair in logistic:two softmax:three ovr:three; do
    type=${pair%:*}
    shared="type: $type, terms: [g*h, x*g]"
    cat >e.yaml <<END
data: {path: d.csv, target: ${pair#*:}, features: [x, g, h], reference: {g: g1}}
validation: {method: none}
models: [{name: free, $shared}, {name: ridge, l2: 1e-4, $shared}, {name: lasso, l1: 1e-4, $shared}]
report: {figures: []}
END
    rm -rf r
    run e.yaml -o r
    within "$type: a faint ridge gives the odds ratios of no penalty" "$(largest_gap ridge)" 0 0.002
    within "$type: so does a faint lasso" "$(largest_gap lasso)" 0 0.002
done
holds "the page says what they are against" r/index.html "reference level, which shows 1"

done_testing
