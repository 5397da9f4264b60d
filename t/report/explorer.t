#!/bin/sh
# The threshold explorer in a real browser, against counts made from predictions.csv.
. "${srcdir:-.}/t/tap.sh"

[ -z "${RUNEXP_TEST_NO_BROWSER:-}" ] || skip_all 'RUNEXP_TEST_NO_BROWSER is set'
chromium=$(command -v chromium || command -v chromium-browser) || skip_all 'no Chromium'
command -v node >/dev/null || skip_all 'no Node.js to drive Chromium'

draws 'BEGIN {
    print "y,x,level,w,loss"
    for (i = 0; i < 400; i++) {
        ill = uniform() < 0.1
        printf "%s,%.4f,%d,%d,%d\n", ill ? "ill" : "well", normal() + 1.5 * ill,
            140 + 9 * normal() - 15 * ill, 1 + 3 * uniform(), 20 + 50 * uniform()
    }
}' >rows.csv
cat >rows.yaml <<'END'
data: {path: rows.csv, target: y, positive: ill, weight: w, features: [x]}
validation: {folds: 3, repeats: 2}
models:
  - {name: fitted, type: logistic, threshold: f1}
  - {name: marker, type: scores, column: level, direction: lower, threshold: 130}
report: {figures: [], costs: {fp: 4, fn: loss}, words: clinical}
END
run rows.yaml -o rows
is 'a run with weights, repeats, costs and a marker' "$status" 0

label=$(printf '</script><!--"양성'"'"'\342\200\250\\&amp;|')
quoted=$(printf '%s' "$label" | sed 's/"/""/g')
printf 'y,risk\n"%s",0.9\n"%s",0.3\nno,0.6\nno,0.2\nno,0.1\n' "$quoted" "$quoted" >odd.csv
cat >odd.yaml <<'END'
data: {path: odd.csv, target: y}
models: [{name: '"></option></script><img src=x onerror=f()> 모형', type: scores, column: risk}]
report: {figures: []}
END
run odd.yaml -o odd

node "$top/t/report/explorer_browser.js" "$chromium" rows/index.html \
    focus=select key=Home to=start show to=fitted walk \
    focus=select key=Tab key=Enter to=back show \
    focus=select key=ArrowDown to=own show to=spoken spoken to=roc roc to=marker walk \
    open=odd/index.html to=odd-start show to=label 'text=tbody th' to=name text=option \
    width=360 to=phone layout swipe show \
    media=print to=print layout media=screen noScripts open=odd/index.html to=plain layout >said
is 'the browser does all that it is asked' $? 0
ok 'and the script throws nothing' fails grep '^error' said
awk '/^to / { file = $2 ".txt"; next } { print >file }' said

# recount MODEL COLUMN: prints the stops in MODEL.txt that differ from a count of that column of
# the predictions, and then how many stops it compared.
recount() {
    for column in repeat row "$2"; do
        cell rows/predictions.csv "$column" model="$1" >"$column.column"
    done
    paste -d , repeat.column row.column "$2.column" | awk -F '[,|]' '
        function far(shown, value, slack) { return shown - value > slack || value - shown > slack }
        FILENAME == "rows.csv" { ill[FNR - 1] = $1 == "ill"; w[FNR - 1] = $4; loss[FNR - 1] = $5; next }
        FILENAME == "-" { repeat[++n] = $1; row[n] = $2; value[n] = $3; next }
        /by fold/ { next }
        {
            line = $0
            gsub(/,/, "")
            split($1, rule, " ")
            gsub(/[<>]/, "")
            split("", want)
            for (r = 1; r <= 2; r++) {
                tp = fn = fp = tn = cost = 0
                for (i = 1; i <= n; i++) {
                    if (repeat[i] != r) continue
                    k = row[i]
                    flagged = rule[1] == ">" ? value[i] > rule[2] + 0 : \
                        rule[1] == "<" ? value[i] < rule[2] + 0 : rule[1] == "every"
                    if (ill[k] && flagged) tp += w[k]
                    else if (ill[k]) { fn += w[k]; cost += w[k] * loss[k] }
                    else if (flagged) { fp += w[k]; cost += w[k] * 4 }
                    else tn += w[k]
                }
                want[2] += tp; want[3] += fn; want[4] += fp; want[5] += tn
                want[6] += (tp + tn) / (tp + fn + fp + tn); want[7] += 2 * tp / (2 * tp + fp + fn)
                if (tp + fp) { want[8] += tp / (tp + fp); want["defined"]++ }
                want[9] += tp / (tp + fn); want[10] += tn / (tn + fp); want[11] += cost
            }
            if (!want["defined"] != ($8 == "-")) print line
            if (want["defined"] == 1) want[8] *= 2
            for (i = 2; i <= 11; i++)
                if (far($i, want[i] / 2, i <= 5 ? 0 : i <= 10 ? 0.00051 : 0.51)) print i ": " line
            compared++
        }
        END { print compared }' rows.csv - "$1.txt" >differences
    is "every stop of $1 has the counts, rates and cost of its rows" "$(sed '$d' differences)" ''
    stops=$(tail -n 1 differences)
}
recount fitted p_ill
within 'a probability has a few hundred stops' "$stops" 150 300
recount marker score
within 'a marker in whole numbers has about one for each' "$stops" 35 70

reported() {
    for metric in tp fn fp tn; do cell rows/metrics.csv value model="$1" metric=$metric class=; done |
        awk '{ printf "%s%.1f", (NR > 1 ? "|" : ""), $1 }' | sed 's/\.0//g'
}
is 'a model starts at its reported result' "$(cut -d '|' -f 2-5 start.txt)" "$(reported fitted)"
is 'the button goes back to it' "$(cat back.txt)" "$(cat start.txt)"
is "a marker's threshold is in its units" "$(cut -d '|' -f 1-5 own.txt)" "< 130|$(reported marker)"
is 'the point on the ROC curve follows' "$(cat roc.txt)" \
    "$(awk -F '|' '{ printf "%.3f %s", 1 - $10, $9 }' own.txt)"
is "a screen reader hears the numbers, in a clinician's words" "$(cat spoken.txt)" \
    "$(awk -F '|' '{ print "Flagged: below 130. Accuracy " $6 ", F1 " $7 ", PPV " $8 \
        ", Sensitivity " $9 ", Specificity " $10 ", Total cost " $11 }' own.txt)"

is 'awkward labels leave the numbers whole' "$(cat odd-start.txt)" \
    '> 0.5|1|1|1|2|0.600|0.500|0.500|0.500|0.667'
is 'a label stays text, with a space for its line separator' "$(cat label.txt)" \
    '</script><!--"양성'"'"' \&amp;| positive'
is 'and so does a name' "$(cat name.txt)" '"></option></script><img src=x onerror=f()> 모형'
is 'it fits a phone, and follows a finger' "$(cut -d '|' -f 1-5 phone.txt | xargs)" 'fits no row|0|2|0|3'
is 'it is left out of print' "$(cat print.txt)" hidden
is 'and where scripts do not run' "$(cat plain.txt)" hidden

done_testing
