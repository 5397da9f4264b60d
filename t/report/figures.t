#!/bin/sh
# The figures of whole runs: which exist, what their numbers are, and that their scripts stand alone.
. "${srcdir:-.}/t/tap.sh"

# block FILE N: the rows of a data file's N-th block, from 0.
block() { awk -v n="$2" 'NF == 0 { blank++; next } int(blank / 2) == n' "$1"; }
scripts() { (cd "$1/figures" && LC_ALL=C ls ./*.gp | sed 's|^\./||; s|\.gp$||' | xargs); }
estimate() { cell "$1/coefficients.csv" estimate "model=$2" "term=$3"; }

cat >plane.yaml <<'EOF'
data: {synthetic: {shape: blobs, rows: 200, features: 2}}
models:
  - {name: smooth, type: logistic, l2: [0.1, 1, 10]}
  - {name: hinge, type: svm}
  - {name: line, type: linear, features: x1}
  - {name: curve, type: logistic, features: x1}
report: {figures: []}
EOF
run plane.yaml -o plane
is "each model gets the figures that apply to it" "$(scripts plane)" "accuracy_vs_f1 boundary-1 \
boundary-2 calibration coefficients confusion-1 confusion-2 confusion-3 confusion-4 decision_curve \
fit-3 fit-4 gains loss margins-1 margins-2 margins-3 margins-4 pr qq-3 residuals-3 roc scores-1 \
scores-2 scores-3 scores-4 thresholds tuning"
is "with no format nothing is drawn" "$(ls plane/figures | grep -cv -e '\.gp$' -e '\.dat$')" 0
ok "or reported" fails grep figures_not_rendered plane/findings.csv
is "data files hold numbers alone" "$(cat plane/figures/*.dat | sed 's/NaN//g' | tr -d '0-9e.+ \n-')" ""

# farthest MODEL LEVEL: how far the score's size is from LEVEL at the points read; 1 if there are none.
farthest() {
    awk -v a="$(estimate plane "$1" '(intercept)')" -v b="$(estimate plane "$1" x1)" \
        -v c="$(estimate plane "$1" x2)" -v level="$2" 'function abs(x) { return x < 0 ? -x : x }
        { off = abs(abs(a + b * $1 + c * $2) - level); if (off > most) most = off }
        END { print NR ? most + 0 : 1 }'
}
within "the boundary lies where the log-odds are 0" \
    "$(block plane/figures/boundary-1.dat 3 | farthest smooth 0)" 0 1e-8
within "an SVM's margins lie where its score is 1 or -1" \
    "$(block plane/figures/boundary-2.dat 4 | farthest hinge 1)" 0 1e-8
is "every support vector is ringed" "$(block plane/figures/boundary-2.dat 5 | wc -l | tr -d ' ')" \
    "$(cell plane/diagnostics.csv statistic model=hinge test=support_vectors)"
within "the soft guess is the logistic curve, and the hard guess cuts it at 0.5" \
    "$(block plane/figures/fit-4.dat 0 | awk -v a="$(estimate plane curve '(intercept)')" \
        -v b="$(estimate plane curve x1)" '{ p = 1 / (1 + exp(-a - b * $1))
        off += ($3 - p)^2 + ($2 != (p > 0.5)) } END { print NR ? off : 1 }')" 0 1e-12
for model in smooth:1 hinge:2 line:3; do
    within "the positive rows right of margin 0 are the recall of ${model%:*}" \
        "$(awk -v recall="$(cell plane/summary.csv recall "model=${model%:*}")" \
            '$1 > 0 { sum += $2 } END { print sum / 100 - recall }' \
            "plane/figures/margins-${model#*:}.dat")" -1e-9 1e-9
done
is "the confusion matrix reads TP, FN, FP, TN" "$(cut -d' ' -f3 plane/figures/confusion-1.dat | xargs)" \
    "$(for count in tp fn fp tn; do cell plane/summary.csv $count model=smooth; done | xargs)"
within "least-squares residuals sum to 0" \
    "$(block plane/figures/residuals-3.dat 0 | awk '{ sum += $2 } END { print NR == 200 ? sum : 1 }')" \
    -1e-8 1e-8

is "the markers of the ROC curves are the models' own rates" \
    "$(block plane/figures/roc.dat 5 | awk 'NR == 2 { printf "%.6f %.6f", 1 - $1, $2 }')" \
    "$(echo "$(cell plane/summary.csv specificity model=hinge) $(cell plane/summary.csv recall model=hinge)" |
        awk '{ printf "%.6f %.6f", $1, $2 }')"
ok "curves without a threshold have no markers" \
    fails grep -q 'with [a-z]*points' plane/figures/gains.gp plane/figures/loss.gp

# Of 4 positive rows 2 lie below 12 and one on it; of 5 negative rows one lies below.
printf 'y,hb\n1,8\n1,11\n1,12\n1,14\n0,10\n0,12\n0,13\n0,15\n0,16\n' >marker.csv
cat >marker.yaml <<'EOF'
data: {path: marker.csv, target: y}
models: [{type: scores, column: hb, direction: lower, threshold: 12}]
report: {figures: []}
EOF
run marker.yaml -o marker
# sides BLOCK: the percent flagged left of 11.5, and the percent passed right of it.
sides() {
    block marker/figures/scores-1.dat "$1" |
        awk '$1 + $2 < 23 { left += $4 } $1 + $2 > 23 { right += $3 } END { print left, right }'
}
is "a marker's scores are in its own units, flagged below the threshold" "$(sides 0), $(sides 1)" \
    "50 50, 20 80"
holds "with the missed rows named on the right" marker/figures/scores-1.gp '"FN: missed" at graph 1'

awk 'BEGIN { print "y,said"; for (i = 0; i < 100; i++) print (i < 5) "," (i % 4 == 0) }' >hard.csv
run marker.yaml -o hard --set data.path=hard.csv --set 'models=[{type: scores, column: said}]'
is "answers of 0 and 1 are drawn there, even for a rare class" \
    "$(block hard/figures/scores-1.dat 0 | awk '$3 + $4 > 0 { printf "%d %g ", int(10 * $2 + 0.5), $3 + $4 }')" \
    "0 60 10 40 "

run plane.yaml -o rare --set data.synthetic.rows=20000 --set data.synthetic.positive_share=0.005
within "of many rows a sample is drawn" "$(block rare/figures/boundary-1.dat 1 | wc -l | tr -d ' ')" 1000 1200
is "with every row of a rare class" "$(block rare/figures/boundary-1.dat 2 | wc -l | tr -d ' ')" \
    "$(cell rare/confusion.csv count model=baseline actual=1 predicted=0)"

cat >sweep.yaml <<'EOF'
data: {synthetic: {shape: blobs, rows: 2000, distance: 1.5}}
models: [{type: logistic}]
sweep: {data.synthetic.positive_share: [0.5, 0.05, 0.005]}
report: {figures: [], predictions: false}
EOF
run sweep.yaml -o sweep
is "a sweep draws the accuracy of its table" "$(block sweep/figures/sweep.dat 0 | sort -gr | cut -d' ' -f2)" \
    "$(cell sweep/sweep.csv accuracy model=logistic)"
holds "on a log axis where the values span decades" sweep/figures/sweep.gp "set logscale x"

mkdir empty
PATH=$scratch/empty "$RUNEXP" sweep.yaml -o bare --set 'report.figures=[svg]' >out 2>err
is "a run without gnuplot succeeds" $? 0
holds "with a finding" bare/runs/1/findings.csv figures_not_rendered

gnuplot=$(command -v gnuplot) || { skip "gnuplot is not installed" && done_testing; exit; }

cat >classes.yaml <<'EOF'
data: {synthetic: {shape: blobs, rows: 600, classes: 30}}
validation: {method: holdout}
models: [{type: softmax, l2: 1}, {type: ovr, l2: 1, features: x1}]
EOF
cat >regression.yaml <<'EOF'
data: {synthetic: {shape: parabola, rows: 50}}
models: [{name: m, type: linear}]
sweep: {data.synthetic.shape: [line, parabola]}
EOF
run classes.yaml -o classes
run regression.yaml -o regression
for report in plane sweep classes regression regression/runs/1; do
    (cd "$report/figures" && rm -f ./*.svg && gnuplot -d ./*.gp) >said 2>&1
    is "the scripts of $report draw themselves without a warning" \
        "$(cat said; grep -l '</svg>' "$report"/figures/*.svg | wc -l | tr -d ' ')" \
        "$(scripts "$report" | wc -w | tr -d ' ')"
done

printf 'y,s\n1,0.9\n0,0.2\n1,0.4\n0,0.6\n' >scores.csv
cat >korean.yaml <<'EOF'
data: {path: scores.csv, target: y}
models: [{name: plain, type: scores, column: s}, {name: 기본, type: scores, column: s}]
report: {figures: [svg, png, pdf]}
EOF
mkdir latin
ln -s "$gnuplot" latin/gnuplot
printf '#!/bin/sh\necho 20-7e a0-2fff\n' >latin/fc-list
chmod +x latin/fc-list
PATH=$scratch/latin "$RUNEXP" korean.yaml -o korean >out 2>err
holds "a missing Korean font is reported with its package" korean/findings.csv fonts-nanum
is "a figure that needs it is drawn as SVG alone" "$(cd korean/figures && echo roc.*)" \
    "roc.dat roc.gp roc.svg"
is "the others in every format" "$(cd korean/figures && echo confusion-1.[ps]*)" \
    "confusion-1.pdf confusion-1.png confusion-1.svg"
(cd korean/figures && rm confusion-1.[ps]* && gnuplot -d confusion-1.gp)
is "and again by their script" "$(cd korean/figures && echo confusion-1.[ps]*)" \
    "confusion-1.pdf confusion-1.png confusion-1.svg"

for threads in 1 3; do run "$top/experiments/roc-basics.yaml" -j $threads -o threads-$threads; done
ok "the page and its figures are the same on any number of threads" cmp threads-1/index.html threads-3/index.html

done_testing
