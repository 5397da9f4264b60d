# shellcheck shell=sh
# Writes rows.csv, 400 made-up patients whose risk is curved in age, for tests that hold R's answers
# on these very rows. The column p is a probability that is too bold above one half.
draws 'BEGIN {
    print "y,level,age,dose,flag,sex,clinic,w,p"
    for (i = 0; i < 400; i++) {
        age = 30 + 50 * uniform(); dose = exp(normal() / 2); flag = uniform() < 0.4
        risk = ((age - 50) / 15) ^ 2 - 1.5 + dose / 2 + flag / 2
        y = uniform() < 1 / (1 + exp(-risk)); level = risk + normal(); male = uniform() < 0.5
        p = 1 / (1 + exp(risk > 0 ? -2 * risk : -risk))
        printf "%d,%.3f,%.1f,%.2f,%d,%s,c%d,%d,%.5f\n", y, level, age, dose, flag, male ? "m" : "f",
            i % 40, 1 + i % 3, p
    } }' >rows.csv

# close_to NAME GOT WANT [SHARE]: the numbers differ by at most that share of WANT, by default 1e-5.
close_to() {
    ok "$1" awk -v got="$2" -v want="$3" -v share="${4:-1e-5}" \
        'BEGIN { print got, want; exit got == "" || (got - want) ^ 2 > (share * want) ^ 2 }'
}
