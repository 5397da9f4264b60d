#!/bin/sh
# New rows are compared with the training rows, by `predict` and under `method: file`.
. "${srcdir:-.}/t/tap.sh"

# rows COUNT [AWK]: x takes 1 to 100 in turn, on is 1 in 19 rows of 20, and kind is a or b. The
# statements may change the cells of row i.
rows() {
    awk -v n="$1" 'BEGIN { print "x,on,kind,w,y"
        for (i = 0; i < n; i++) {
            x = i % 100 + 1; on = i % 20 != 7; kind = i % 2 ? "a" : "b"; w = 1
            '"${2:-}"'
            print x "," on "," kind "," w "," (i % 3 == 0) } }'
}
# fit [DATA_KEYS [VALIDATION]]
fit() {
    cat >fit.yaml <<END
data: {path: train.csv, target: y, features: [x, "on", kind], ${1:-}}
validation: {${2:-method: none}}
models: [{name: m, type: logistic, l2: 1}, {name: other, type: logistic, l2: 2}]
report: {figures: []}
END
    run fit.yaml -o fit
}
# warned COUNT [AWK]: the codes that `predict` gives for such rows.
warned() {
    rows "$@" >new.csv
    run predict fit/models/m.yaml new.csv -o answers.csv
    sed -n 's/.*warning: \([a-z_]*\).*/\1/p' err | paste -s -d ' ' -
}
saved() { sed -n "/^profile:/,\$s/^  $1: //p" fit/models/m.yaml | sed -n "${2:-1}p"; }

rows 1000 >train.csv
fit
is "the profile needs no later format" "$(sed -n 's/^format: //p' fit/models/m.yaml)" 1
is "it has the range" "$(saved range)" "[1, 100]"
is "and the deciles" "$(saved cuts)" "[10, 20, 30, 40, 50, 60, 70, 80, 90]"
is "a tied highest value has its own bin" "$(saved cuts 2) $(saved counts 2)" "[0] [50, 950]"
is "like rows raise nothing" "$(warned 400)" ""

is "half a width beyond the range is allowed" "$(warned 100 'if (i < 9) x = 149.5')" ""
is "so is 1% of the rows further out" "$(warned 100 'if (i < 1) x = 595')" ""
is "but not 2%" "$(warned 100 'if (i < 2) x = -49')" out_of_range
holds "which are counted" err "1 to 100, in 2 of 100 new rows, as far as -49"
is "nor one row beyond five widths" "$(warned 1000 'if (i == 300) x = 596')" out_of_range

is "10 points more missing values are allowed" "$(warned 100 'if (i < 10) x = ""')" ""
is "11 are not" "$(warned 100 'if (i < 11) x = ""')" new_gaps
is "an emptied column of levels is named" "$(warned 300 'kind = ""')" new_gaps
holds "with its rows" err '"kind" is missing in 300 of 300 new rows'

# With half a row more, the shares 500.5 / 1001 twice become 180.5 / 201 and 20.5 / 201.
is "levels can shift" "$(warned 200 'kind = i % 10 ? "a" : "b"')" shifted
holds "by 0.398 ln(180.5 / 20.5)" err 'index 0.87): the share of "a" went from 50% to 90%'
is "but not in 199 rows" "$(warned 199 'kind = i % 10 ? "a" : "b"')" ""
is "a column that was nearly always 1 can shift" "$(warned 200 'on = i % 2')" shifted
is "a late change in a long file is seen" "$(warned 100000 'if (i >= 40000) x = 95')" shifted
holds "in proportion" err "values over 90 went from 10% to 64%"
is "unseen levels are named once" "$(warned 100000 'if (i % 10000 == 1) kind = "c" i')" unseen_level
holds "and counted over all batches" err 'such as "c1", in 10 of 100,000 new rows'

cp fit/models/m.yaml whole.yaml
sed '/^profile:/,/^threshold:/{/^threshold:/!d;}' whole.yaml >fit/models/m.yaml
is "a model without a profile is silent" "$(warned 300 'x *= 1000')" ""
sed 's/range: \[1, 100\]/range: [100, 1]/' whole.yaml >fit/models/m.yaml
run predict fit/models/m.yaml new.csv
holds "a damaged profile is refused" err "'range' does not fit"

rows 300 'x *= 1000; if (i < 60) kind = ""' >test.csv
fit "" "method: file, path: test.csv"
is "a run has each finding once" \
    "$(grep -E '^(out_of_range|new_gaps|shifted),' fit/findings.csv | cut -d, -f1-3 | paste -s -d ' ' -)" \
    "out_of_range,,x shifted,,x new_gaps,,kind"

# Fisher's p for 0 of 20 against 30 of 100 is 0.0017, and against 40 of 100 it is 0.00012.
rows 20 'x = 5 * i + 3' >train.csv
fit
is "few training rows leave room for chance" "$(warned 100 'if (i < 30) x = ""')" ""
is "but not for everything" "$(warned 100 'if (i < 40) x = ""')" new_gaps
is "the same goes for a shift" "$(warned 1000 'kind = i % 5 ? "a" : "b"')" ""

rows 1000 'w = kind == "a" ? 9 : 1' >train.csv
fit "weight: w, weight_kind: frequency"
is "weights count as rows" "$(saved rows) $(saved counts 3)" "5000 [4500, 500, 0]"
fit "weight: w, weight_kind: sampling"
within "sampling weights give 5000^2 / 41000 rows" "$(saved rows)" 609.75 609.76

rows 1000 'if (i % 5 == 0) x = ""' >train.csv
fit "missing: drop"
is "dropped rows count as missing" "$(saved missing_share)" 0.2
is "so as many again are no news" "$(warned 500 'if (i % 5 == 0) x = ""')" rows_left_out
is "and a column that drops every row is named" "$(warned 50 'x = ""')" "new_gaps rows_left_out"

rows 50000 'if (i == 7777) x = 1000' >train.csv
fit
is "a long column keeps its exact range" "$(saved range)" "[1, 1000]"
within "and its sample avoids the rows' cycle" "$(saved cuts | cut -d" " -f5 | tr -d ,)" 48 53
done_testing
