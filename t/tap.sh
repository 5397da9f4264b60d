# shellcheck shell=sh disable=SC2034
# TAP for the tests in shell. Sourcing this moves into an empty folder that is removed at the end.
# A test ends with done_testing.
top=$(cd "${srcdir:-.}" && pwd)
build=$(pwd)
RUNEXP=${RUNEXP:-$build/runexp}
scratch=$(mktemp -d)
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
cd "$scratch" || exit 1
tests=0
failures=0

# ok NAME COMMAND...: holds if the command succeeds.
ok() {
    tap_name=$1
    shift
    tests=$((tests + 1))
    if "$@" >"$scratch/.said" 2>&1; then
        printf 'ok %d - %s\n' "$tests" "$tap_name"
    else
        failures=$((failures + 1))
        printf 'not ok %d - %s\n' "$tests" "$tap_name"
        head -n 20 "$scratch/.said" | sed 's/^/# /'
    fi
}

# fails COMMAND...: the command answers no. cmp, diff and grep do that with status 1, and give 2 for
# a missing file. Statuses from 126 on mean that a command could not run or was killed.
fails() {
    "$@"
    tap_status=$?
    case $1 in
    cmp | diff | grep) [ "$tap_status" -eq 1 ] ;;
    *) [ "$tap_status" -ge 1 ] && [ "$tap_status" -lt 126 ] ;;
    esac
}

tap_same() { [ "$1" = "$2" ] || { printf 'got:  %s\nwant: %s\n' "$1" "$2" && false; }; }
tap_holds() { grep -qF -- "$2" "$1" || { printf 'no "%s" in:\n' "$2" && cat "$1" && false; }; }
tap_between() {
    echo "got '$1', want $2 to $3"
    awk -v x="$1" -v a="$2" -v b="$3" 'BEGIN { exit !(x ~ /^-?[0-9.]/ && x + 0 >= a && x + 0 <= b) }'
}

is() { ok "$1" tap_same "$2" "$3"; }              # is NAME GOT WANT
holds() { ok "$1" tap_holds "$2" "$3"; }          # holds NAME FILE TEXT
within() { ok "$1" tap_between "$2" "$3" "$4"; }  # within NAME GOT LOW HIGH

# run ARGUMENT...: runs runexp, leaving $status and the files out and err.
run() {
    "$RUNEXP" "$@" >out 2>err
    status=$?
}

# cell TABLE COLUMN [COLUMN=TEXT...]: prints that column of the matching rows. Knows no quoting.
cell() {
    awk -F, 'BEGIN { wanted = ARGV[2]; for (i = 3; i < ARGC; i++) filter[i] = ARGV[i]; ARGC = 2 }
        { sub(/\r$/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { for (i in filter) {
              cut = index(filter[i], "=")
              if ($at[substr(filter[i], 1, cut - 1)] != substr(filter[i], cut + 1)) next
          }
          print $at[wanted] }' "$@"
}

skip() {
    tests=$((tests + 1))
    printf 'ok %d # SKIP %s\n' "$tests" "$1"
}

skip_all() {
    printf '1..0 # SKIP %s\n' "$1"
    exit 0
}

done_testing() {
    echo "1..$tests"
    [ "$failures" -eq 0 ]
}

# draws PROGRAM: runs an awk program that has uniform() and normal(), the same in every awk.
draws() {
    awk 'function uniform() { state = (state ? state : 12345) * 16807 % 2147483647; return state / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }
        '"$1"
}

# same_tables A B: whether two reports hold the same tables and models, byte for byte.
same_tables() {
    (cd "$1" && find . -name '*.csv' -o -path '*/models/*' | sort | xargs cksum) >.sums-a &&
        (cd "$2" && find . -name '*.csv' -o -path '*/models/*' | sort | xargs cksum) >.sums-b &&
        grep -q summary.csv .sums-a && diff .sums-a .sums-b
}
