#!/bin/sh
# index.html and the summary on the terminal.
. "${srcdir:-.}/t/tap.sh"

words() { sed 's/<[^>]*>/ /g' "$1/index.html" | tr -s ' \n' ' ' >words; }
broken_links() {
    grep -oE '(href|src)="[^"]*"' "$1/index.html" | cut -d '"' -f 2 | while read -r link; do
        case $link in
        '#'*) grep -q "id=\"${link#?}\"" "$1/index.html" ;;
        data:*) true ;;
        *) test -s "$1/$link" ;;
        esac || echo "$link"
    done
}

{
    echo y,risk
    for risk in 0.1 0.1 0.2 0.2 0.35 0.6; do echo "no,$risk"; done
    for risk in 0.4 0.45 0.8 0.9; do echo "<i>ill,$risk"; done
} >given.csv
cat >given.yaml <<'END'
title: "<script>R&D\e[31m"
description: |
  One <i>line
  and the next.

  Another & last.
data: {path: given.csv, target: y}
models:
  - {name: plain, type: scores, column: risk}
  - {name: 낮은 문턱, type: scores, column: risk, threshold: 0.3}
report: {figures: []}
END
run given.yaml -o given
words given
holds 'the title stays text' given/index.html '<h1>&lt;script&gt;R&amp;D [31m</h1>'
holds 'the positive class is named' words 'Positive class: &lt;i&gt;ill (4 of 10 rows, 40%)'
ok 'no text becomes markup, and nothing comes from the network' fails grep -E '<script>R|<i>|https?:' \
    given/index.html
holds 'the description is paragraphs of text' words 'One &lt;i&gt;line and the next.'
holds 'an empty line parts them' given/index.html '<p>Another &amp; last.</p>'
is 'the verdict and the table come first' \
    "$(grep -oE ' id="[a-z]*"' given/index.html | head -n 2 | xargs)" 'id=verdict id=models'
holds 'the threshold of the first model stands beside the verdict' words \
    'flags a row where risk &gt; 0.3 (given). On these rows it finds 4 of the 4 positives, misses 0, and falsely flags 2 of the 6 negatives'
holds 'the ranking has the best model first' words '낮은 문턱 0.800 plain 0.571 flag every row 0.571 baseline'
ok 'a question without an answer is left out' fails grep 'For whom' given/index.html
is 'the contents lead somewhere' "$(broken_links given | grep '^#')" ''
holds 'the cost in rows' words 'plain 2 2 1 5'
holds 'the result at the own threshold, then at the default' words \
    'given 0.800 0.800 0.667 1.000 4 0 2 &gt; 0.5 default 0.571 0.700 0.667 0.500 2 2 1'
holds 'the meaning of the intervals' words 'these fitted models on new rows'
holds 'a figure that was not drawn links to its script' given/index.html 'href="figures/roc.gp"'

holds 'the terminal names the positive class' out 'Positive class: <i>ill'
ok 'and gets no escape character' fails grep "$(printf '\033')" out
is 'its table is aligned by display width' \
    "$(sed -e 's/낮은 문턱/wide name/' out | grep -E '^(model|plain|wide name|baseline)  ' |
        awk '{ print length }' | uniq -c | awk '{ print $1 }')" 4

cat >fitted.yaml <<'END'
data: {synthetic: {shape: blobs, rows: 200, features: 2, distance: 1}}
validation: {method: none}
models: [{name: plain, type: logistic}, {name: ridge, type: logistic, l2: 5}]
END
run fitted.yaml -o fitted
words fitted
holds 'a fitted model without validation is labelled' words 'plain scored on its training rows'
holds 'on the terminal too' out 'training rows'
holds 'odds ratios are shown' words 'Odds ratio'
is 'every link and picture exists' "$(broken_links fitted)" ''
if command -v gnuplot >/dev/null; then
    figures() { grep -o 'id="figure-[^"]*' "$1/index.html" | cut -d - -f 2- | xargs; }
    holds 'figures are inside the page' fitted/index.html '<img src="data:image/svg+xml;base64,'
    ok 'none needs a file' fails grep '<img src="figures' fitted/index.html
    ok 'one that says nothing is left out' fails grep 'id="figure-loss' fitted/index.html
    holds 'but listed' fitted/index.html 'href="figures/loss.svg"'
    run fitted.yaml -o chosen --set 'report.show=[loss, margins-2, confusion, qq, loss]'
    is 'report.show gives the figures and their order' "$(figures chosen)" \
        'loss margins-2 confusion-1 confusion-2'
    holds 'one that the run lacks is named' chosen/index.html 'figure qq, which this run does not'
    run fitted.yaml -o none --set 'report.show=[]'
    is 'an empty list shows none' "$(figures none)" ''
else
    skip 'no gnuplot'
fi

{
    echo 'data: {synthetic: {shape: blobs, rows: 240, features: 100, classes: 30}}'
    echo 'validation: {method: holdout}'
    echo 'report: {figures: [], predictions: false}'
    echo 'models:'
    for model in $(seq 12); do
        echo "  - {name: a very long name that hardly differs from the other ones $model,"
        echo "     type: softmax, l2: ${model}000, max_iterations: 2}"
    done
} >large.yaml
run large.yaml -o large
words large
within 'many models, classes and columns make no large page' "$(($(wc -c <large/index.html)))" 1 100000
holds 'it points to the rest' words '25 of 3,030 coefficients; coefficients.csv has them all'
within 'lines on the terminal stay short' "$(awk 'length > n { n = length } END { print n }' out)" 1 100

echo 'sweep: {models.plain.threshold: [0.3, 0.5]}' >>given.yaml
run given.yaml -o sweep
words sweep
holds "a sweep's page names the positive class" words 'Positive class: &lt;i&gt;ill'
holds 'and links to the runs' sweep/index.html 'href="runs/2/index.html"'
is 'every link exists' "$(broken_links sweep)" ''
ok 'its summary has a line for each run' grep -E '^2 +0.5 +0.571 +0.800' out

done_testing
