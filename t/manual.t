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

# A heading's anchor is in lower case, with hyphens for its spaces and no other punctuation.
anchors() { sed -n '/^```/,/^```$/d; s/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }
broken_links() {
    for link in $(grep -o ']([^): ]*)' "$1" | sed 's/^](//; s/)$//'); do
        case $link in
        '#'*) target=$1 ;;
        *) target=$(dirname "$1")/${link%%#*} ;;
        esac
        case $link in
        *'#'*) anchors "$target" 2>&1 | grep -qxF "${link#*#}" ;;
        *) [ -e "$target" ] ;;
        esac || printf '%s ' "$link"
    done
}

printf '%s\n' '## Why terms.csv?' '[a](#why-termscsv) [b](#why) [c](page#why-termscsv) [d](lost.md)' >page
is "a lost page or heading is noticed" "$(broken_links page)" "#why lost.md "

for page in README.md experiments/README.md $(cd "$top" && echo docs/*.md); do
    # Blocks marked sh; building and installing are for .ci/run.
    sed -n '/^```sh$/,/^```$/p' "$top/$page" | grep -Ev '^```|\./configure|^(sudo )?make ' >commands
    command -v parallel >/dev/null || sed -i '/^parallel /d' commands
    [ ! -s commands ] || ok "the commands of $page" run_commands
    if grep -qx '```output' "$top/$page"; then
        is "the output that $page quotes" "$(misquoted printed "$top/$page")" ""
    fi
    is "the links of $page" "$(broken_links "$top/$page")" ""
done

for page in $(cd "$top" && echo docs/*.md); do
    holds "the README leads to $page" "$top/README.md" "($page)"
done
codes=$(sed -n 's/^ *ROW([A-Z_]*, "\([a-z_]*\)".*/\1/p' "$top/src/base/findings.h")
is "the findings are listed" "$(echo "$codes" | grep -cx imbalance)" 1
for code in $codes; do
    holds "the manual has the finding $code" "$top/docs/findings.md" "| \`$code\` |"
done

done_testing
