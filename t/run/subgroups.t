#!/bin/sh
# `report.by`: a level's metrics are those of a run on its rows alone, its columns get no role, and
# a real gap is named.
. "${srcdir:-.}/t/tap.sh"

draws 'BEGIN { print "id,site,age,visits,one,w,person,risk,x,kind,y"
    for (i = 0; i < 900; i++) { y = uniform() < 0.4; site = i % 3 ? i % 3 == 1 ? "east" : "west" : ""
        x = normal() + (site == "west" ? 0.2 : 2.5) * (y - 0.5)
        print "c" i "," site "," i % 101 "," i % 10 ",1," 1 + i % 4 ",p" int(i / 6) "," \
            1 / (1 + exp(-x)) "," x "," (y ? "a" : i % 2 ? "b" : "c") "," y } }' >d.csv
awk -F, 'NR == 1 || $2 == "west"' d.csv >west.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
validation: {method: none}
models: [{name: m, type: scores, column: risk}]
report: {figures: [], by: [site, age, visits], costs: {fp: 1, fn: 3}}
END
cat >fit.yaml <<'END'
data: {path: d.csv, target: y, features: x}
models: [{name: m, type: logistic}]
report: {figures: [], by: site}
END
west() { cell r/subgroups.csv "$1" model="${3:-m}" level=west metric="$2"; }
levels() { cut -d, -f2- r/subgroups.csv | sed -n "s/^$1,\(.*\),[0-9.]*,tp,.*/\1/p" | awk '!seen[$0]++' | tr '\n' ' '; }

for setting in seed=1 report.intervals=classic data.weight=w; do
    run e.yaml -o r --set "$setting"
    run e.yaml -o alone --set "$setting" --set data.path=west.csv
    got='' want=''
    for metric in recall f1 roc_auc log_loss brier observed_expected cost; do
        for field in value low high; do
            got="$got $(west $field $metric)"
            want="$want $(cell alone/metrics.csv $field model=m metric=$metric)"
        done
    done
    is "a level is measured as its rows alone are, with $setting" "$got" "$want"
done
is "frequency weights count as rows" "$(west rows recall)" 750

run e.yaml -o r
is "missing values are a level" "$(levels site)" "east west (missing) "
is "ten numbers are ten levels" "$(levels visits)" "0 1 2 3 4 5 6 7 8 9 "
is "more are cut where R's quantile() cuts" "$(levels age)" '"(-inf, 24.75]" "(24.75, 49.5]" "(49.5, 74.25]" "(74.25, 100]" '
is "only the real gap is a finding" "$(cell r/findings.csv column code=subgroup_gap)" site
holds "which names the level" r/findings.csv "is lower where site is 'west'"
holds "as the page does" r/index.html "is weakest where site is"
ok "the figure has a script" test -f r/figures/subgroups.gp

run fit.yaml -o r --set validation.repeats=3 --set validation.group=person -j 1
run fit.yaml -o other --set validation.repeats=3 --set validation.group=person -j 4
ok "threads change nothing" same_tables r other
is "repeats count a row once" "$(west rows recall)" 300
is "the baseline ranks no rows" "$(west value roc_auc baseline)" 0.5
is "groups that span levels leave the gap visible" "$(cell r/findings.csv column code=subgroup_gap)" site
run fit.yaml -o r --set validation.group=age --set data.weight=w --set data.weight_kind=sampling
is "sampling weights do not count rows" "$(west rows recall)" 300
run fit.yaml -o r --set validation.method=none
is "training rows get no interval or test" "$(west low recall)$(cell r/findings.csv column code=subgroup_gap)" ""
run fit.yaml -o r --set data.target=kind --set models.m.type=softmax
is "many classes have the gap too" "$(cell r/findings.csv column code=subgroup_gap)" site
run fit.yaml -o r --set data.target=risk --set models.m.type=linear
is "a regression has its own metrics" "$(cell r/subgroups.csv metric model=m level=west | tr '\n' ' ')" "rmse mae r2 "

echo 'data: {path: d.csv, target: y, ignore: [site, kind, risk], id: visits, missing: drop}
models: [logistic]
report: {figures: []}' >roles.yaml
run roles.yaml -o other
run roles.yaml -o r --set 'report.by=[site, visits, one, person, age]'
is "ignored, id and left-out columns are read" "$(levels site)$(levels one)" "east west (missing) 1 "
rm r/subgroups.csv
grep -v '^subgroup_gap' r/findings.csv >kept && mv kept r/findings.csv
ok "and nothing else changes" same_tables r other

run fit.yaml --check --set report.by=sight
holds "a wrong column is an error" err '"sight"'
run fit.yaml --check --set report.by=id
holds "so are too many levels" err '"id" has 900 levels'
run fit.yaml --check --set 'report.by=[site, site]'
holds "and a column named twice" err twice
cut -d, -f3- d.csv >later.csv
run fit.yaml --check --set 'validation={method: file, path: later.csv}'
holds "and one that the second file lacks" err 'later.csv has no column "site"'
run fit.yaml -o r --set 'validation={method: file, path: west.csv}'
is "a second file gives the levels that it has" "$(levels site)" "west "

# The column `ticks` has more cells with a comma than `x` has with a point.
draws 'BEGIN { print "x;whole;ticks;dose;y"; for (i = 0; i < 200; i++)
    printf "%d%s;%d;%s;%d,5;%d\n", i % 9, i % 4 ? "" : ".5", i % 7, i % 2 ? "1,2" : "2,3", i, uniform() < 0.5 }' >marks.csv
printf '%s\n' 'data: {path: marks.csv, target: y, features: [x]}' 'models: logistic' \
    'report: {figures: []}' >marks.yaml
run marks.yaml -o plain
run marks.yaml -o r --set report.by=ticks
ok "a column of subgroups has no say in the features' decimal mark" cmp plain/coefficients.csv r/coefficients.csv
holds "and keeps its own spelling" r/subgroups.csv '"1,2"'
run marks.yaml -o r --set report.by=dose --set 'data.features=[whole]'
holds "its commas are decimal where no feature shows a mark" r/subgroups.csv '199.5]'

done_testing
