#!/bin/sh
# Events per parameter, and the finding that they are few.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "a,b,c,twin,w,y"
    for (i = 0; i < 100; i++) print i % 7 "," normal() "," normal() "," 2 * (i % 7) ",3," (i % 5 == 0) }' >d.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y, features: [a, b, c]}
validation: {method: none}
models:
  - {name: three, type: logistic}
  - {name: two, type: logistic, features: [a, b, twin]}
  - {name: copied, type: logistic, resample: over}
  - {name: ridge, type: logistic, l2: 1}
  - {name: firth, type: logistic, firth: true}
report: {figures: []}
END
events() { cell "$1/diagnostics.csv" statistic test=events_per_parameter model="$2"; }
warned() { cell "$1/findings.csv" model code=few_events | tr '\n' ' '; }

run e.yaml -o r
within "20 events for three slopes" "$(events r three)" 6.66 6.67
is "a dropped term is no parameter" "$(events r two)" 10
within "resampling adds no events" "$(events r copied)" 6.66 6.67
is "under ten is a finding, but for a penalty or Firth's" "$(warned r)" "three copied "

run e.yaml -o copies --set data.weight=w
is "frequency weights add events" "$(events copies three)" 20
run e.yaml -o survey --set data.weight=w --set data.weight_kind=sampling
within "sampling weights do not" "$(events survey three)" 6.66 6.67
holds "the page names their method" survey/index.html "survey-weighted sandwich"

done_testing
