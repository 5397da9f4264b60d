#!/bin/sh
# make install and uninstall, and the manual's example against the installed library.
. "${srcdir:-.}/t/tap.sh"

[ -f "$build/Makefile" ] || skip_all "this is no build folder"
staged() { (unset MAKEFLAGS && "${MAKE:-make}" -C "$build" "$1" DESTDIR="$scratch/root"); }
installed() { find "$scratch/root" -path "*/$1"; }

ok "make install" staged install
for file in bin/runexp bin/runexp-slurm librunexp.a include/runexp.h runexp.pc man1/runexp.1 \
    completions/runexp runexp.schema.json experiments/imbalanced.yaml docs/experiment.md; do
    ok "installs $file" test -s "$(installed $file)"
done
ok "the installed experiment runs" "$(installed bin/runexp)" "$(installed imbalanced.yaml)"

sed -n '/^```c$/,/^```$/p' "$top/docs/library.md" | grep -v '^```' >example.c
cp example.c example.cc
cp -r "$(dirname "$(installed imbalanced.yaml)")" experiments
chmod -R u+w experiments
for compiler in "${CC:-cc} example.c" "${CXX:-c++} example.cc"; do
    if ! command -v pkg-config >/dev/null || ! command -v "${compiler%% *}" >/dev/null; then
        skip "$compiler needs that compiler and pkg-config"
        continue
    fi
    flags=$(PKG_CONFIG_SYSROOT_DIR="$scratch/root" PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 \
        PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs "$(installed runexp.pc)")
    rm -f example
    ok "$compiler compiles" $compiler -Wall -Wextra -Werror -o example $flags ${LDFLAGS-}
    ./example >printed 2>&1
    is "and prints what the manual says" "$(cat printed)" \
        "$(sed -n '/^```text$/,/^```$/p' "$top/docs/library.md" | grep -v '^```')"
done

ok "make uninstall" staged uninstall
is "leaves no file" "$(find root -type f)" ""

done_testing
