#!/bin/sh
# The smooth calibration curve agrees with R's glm on Hmisc's rcspline.eval, and with the sandwich of
# vcovCL. Rows that cannot carry a spline get a simpler curve, or none.
. "${srcdir:-.}/t/tap.sh"
. "$top/t/patients.sh"

# measure FILE [DATA-KEYS [VALIDATION-KEYS]]
measure() {
    cat >run.yaml <<END
data: {path: $1, target: y, features: [p], $2}
validation: {method: none, $3}
models: [{name: m, type: scores, column: p}]
report: {figures: []}
END
    run run.yaml -o r
}
ici() { cell r/summary.csv ici model=m; }
curve() { cell r/calibration_curve.csv "$1" model=m "predicted=$2"; }
steps() { [ -f r/calibration_curve.csv ] && cell r/calibration_curve.csv predicted model=m | sed -n '1p;$p' | xargs; }
# agrees WHAT ICI OBSERVED-AT-0.3 LOW-AT-0.3 HIGH-AT-0.9 [SHARE]
agrees() {
    close_to "$1: the index" "$(ici)" "$2" "$6"
    close_to "$1: the curve" "$(curve observed 0.3)" "$3" "$6"
    close_to "$1: a lower limit" "$(curve low 0.3)" "$4" "$6"
    close_to "$1: an upper limit" "$(curve high 0.9)" "$5" "$6"
}

measure rows.csv
agrees 'independent rows' 0.04164651 0.30828584 0.23097164 0.87209070
is 'the curve stays within the probabilities' "$(steps)" '0.21 0.99'
measure rows.csv '' 'group: clinic'
agrees groups 0.04164651 0.30828584 0.22752845 0.87271608
measure rows.csv 'weight: w'
agrees weights 0.04646811 0.32675395 0.27125303 0.85918602
measure rows.csv 'weight: w, weight_kind: sampling'
# R's knots are those of copied rows, and lie a little apart from those of rescaled weights.
agrees 'sampling weights' 0.04646811 0.32675395 0.24196735 0.88043894 5e-4
awk '{ for (i = 0; i < (NR > 1 ? 30 : 1); i++) print }' rows.csv >many.csv
measure many.csv
agrees 'rows in cells' 0.04164651 0.30828584 0.29313527 0.81184566 5e-4

# made 'AWK': measures 100 rows, for which the statements set y and p from i.
made() {
    awk 'BEGIN { print "y,p"; for (i = 0; i < 100; i++) { '"$1"'; print y "," p } }' >made.csv
    measure made.csv
}
made 'p = i < 50 ? 0.1 : 0.7; y = i < 50 ? i < 10 : i < 75'
close_to 'two probabilities get the line through their shares' "$(ici)" 0.15
is 'from one to the other' "$(steps)" '0.1 0.7'
made 'p = i >= 50; y = i < 50 ? i < 10 : i < 80'
close_to 'so do 0 and 1' "$(ici)" 0.299999
made 'p = (i + 0.5) / 100; y = i > 70 && i % 3'
within 'a spline that separates gives way to a simpler curve' "$(curve observed 0.85)" 0.4 0.8
made 'p = (i + 0.5) / 100; y = i > 60'
is 'separated classes have no curve' "$status$(ici)$(steps)" 0
made 'p = 0.3; y = i % 2'
is 'nor has a constant' "$status$(ici)$(steps)" 0
made 'p = (i + 0.5) / 100; y = i % 30 == 5'
is 'nor have four events' "$status$(ici)$(steps)" 0

cat >run.yaml <<'END'
data: {path: rows.csv, target: y, features: [flag]}
models: [{name: m, type: logistic}]
END
run run.yaml -o r
holds 'two probabilities in each fold get a line, and the figure says so' r/figures/calibration.gp simpler

done_testing
