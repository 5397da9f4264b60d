#!/bin/sh
# The commands in the README and the manual work and print what is quoted, and their links lead
# somewhere.
. "${srcdir:-.}/t/tap.sh"

mkdir bin
ln -s "$RUNEXP" bin/runexp
ln -s "$RUNEXP" runexp
ln -s "$top/experiments" experiments
PATH=$scratch/bin:$PATH

run_commands() { sh -e commands >printed 2>&1 || { tail printed && false; }; }
misquoted() { awk -f "$top/t/quoted-output.awk" "$@" 2>&1; }

echo 'the loss is 0.384 in 12 rows' >printed
printf '%s\n' '```output' 'loss is 0.385 ... is 0.386 ... in 13 rows ... 12' 'rows' '```' >page
is "a quotation may differ by rounding alone" "$(misquoted printed page | tr -d ' \n')" is0.386in13rows

for page in README.md experiments/README.md $(cd "$top" && echo docs/*.md); do
    # Blocks marked sh; building and installing are for .ci/run.
    sed -n '/^```sh$/,/^```$/p' "$top/$page" | grep -Ev '^```|\./configure|^(sudo )?make ' >commands
    command -v parallel >/dev/null || sed -i '/^parallel /d' commands
    [ ! -s commands ] || ok "the commands of $page" run_commands
    if grep -qx '```output' "$top/$page"; then
        is "the output that $page quotes" "$(misquoted printed "$top/$page")" ""
    fi
    broken=
    for link in $(grep -o '](\([^):#]*\)[)#]' "$top/$page" | sed 's/^](//; s/.$//'); do
        [ -e "$top/$(dirname "$page")/$link" ] || broken="$broken $link"
    done
    is "the links of $page" "$broken" ""
done

for page in $(cd "$top" && echo docs/*.md); do
    holds "the README leads to $page" "$top/README.md" "($page)"
done
cat "$top"/docs/*.md >manual
codes=$(sed -n 's/^ *ROW([A-Z_]*, "\([a-z_]*\)".*/\1/p' "$top/src/base/findings.h")
is "the findings are listed" "$(echo "$codes" | grep -cx imbalance)" 1
for code in $codes; do
    holds "the manual has the finding $code" manual "\`$code\`"
done

done_testing
