#!/bin/sh
# A report is replaced whole or not at all, and the user's files stay.
. "${srcdir:-.}/t/tap.sh"

experiment() { # NAME [MORE-YAML]
    cat >"$1.yaml" <<END
title: $1 edition
data: {synthetic: {shape: blobs, rows: 300}}
validation: {folds: 2}
models: [{name: $1, type: logistic}]
report: {figures: []}
$2
END
}
experiment old
experiment new
experiment swept 'sweep: {seed: [1, 2, 3]}'
experiment fewer 'sweep: {seed: [1, 2]}'

# All files with their checksums, but for the one that holds times.
contents() { (cd "$1" && find . -type f ! -name run.yaml -exec cksum {} + | sort -k 3); }
litter() { find home -name '.report.draft*'; }

add_own_files() {
    mkdir -p home/report/notes/deep home/report/empty
    for file in notes/deep/a.txt figures/roc.eps models/mine.yaml tuning.csv .hidden; do
        echo "$file" >"home/report/$file"
    done
}

reset() {
    rm -rf home/report
    cp -R saved home/report
}

run new.yaml -o home/report
add_own_files
contents home/report >new.sums
rm -r home/report
run old.yaml -o home/report
add_own_files
contents home/report >old.sums
cp -R home/report saved
is_edition() { contents home/report | diff "$1.sums" -; }
is_whole() { is_edition old || is_edition new; }

run new.yaml -o home/report
ok 'a rerun drops the old files and keeps the own ones, even those named like ours' is_edition new
ok 'an empty folder stays' test -d home/report/empty
is 'nothing is left beside the report' "$(ls -A home)" report

mkdir foreign
echo 'files: [a.txt]' >foreign/run.yaml
echo text >foreign/a.txt
run old.yaml -o foreign
is 'a folder that is no report is refused' "$status $(ls foreign | xargs)" '2 a.txt run.yaml'
holds 'with the reason' err 'not a runexp report'
run old.yaml -o foreign/a.txt
is 'so is a file' "$status $(cat foreign/a.txt)" '2 text'

reset
run new.yaml -o home/report/
ok 'a closing slash changes nothing' is_edition new
ln -s home/report link
run old.yaml -o link
ok 'a link is followed' is_edition old
ok 'and stays a link' test -h link
ln -s later dangling
run old.yaml -o dangling
ok 'even to a folder that is yet to be made' test -s later/index.html
is 'a shell that stands in the report sees the new one' \
    "$(cd home/report && "$RUNEXP" -q ../../new.yaml -o . >/dev/null 2>&1 && ls models | xargs)" \
    'baseline.yaml mine.yaml new.yaml'

run swept.yaml -o sweep
echo mine >sweep/runs/2/notes.txt
run fewer.yaml -o sweep
is "a sweep's stale runs go" "$(ls sweep/runs | xargs)" '1 2'
run old.yaml -o sweep
is 'and the own files among them stay' "$(find sweep/runs -type f)" sweep/runs/2/notes.txt

reset
whole=0
for round in 1 2 3 4 5; do
    "$RUNEXP" old.yaml -o home/report >/dev/null 2>>said &
    other=$!
    "$RUNEXP" new.yaml -o home/report >/dev/null 2>>said
    mine=$?
    wait $other && [ $mine = 0 ] && is_whole >/dev/null && whole=$((whole + 1))
done
is 'two runs at once both succeed, and leave one whole report' "$whole$(litter)" "$round"

reset
(ulimit -f 16 && exec "$RUNEXP" new.yaml -o home/report --set data.synthetic.rows=100 >out 2>err)
is 'a file that cannot be written in full is exit 1' $? 1
holds 'and is named' err 'cannot write'
ok 'the old report stays' is_edition old
is 'and no draft' "$(litter)" ''

# Root may write anywhere, unless it gives that up.
plain="env"
[ "$(id -u)" = 0 ] && plain='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
chmod a-w home
if $plain true 2>/dev/null && ! $plain touch home/probe 2>/dev/null; then
    $plain "$RUNEXP" new.yaml -o home/report >out 2>err
    is 'a read-only parent is exit 1' $? 1
    holds 'with the reason' err 'Permission denied'
    chmod u+w home && chmod a-w home/report
    $plain "$RUNEXP" new.yaml -o home/report >out 2>err
    is 'so is a read-only report' $? 1
    ok 'the old report stays' is_edition old
    chmod u+w home/report && chmod a-w home/report/figures home/report/notes/deep
    $plain "$RUNEXP" new.yaml -o home/report >out 2>err
    ok 'read-only folders within it are no obstacle' is_edition new
    is 'and leave no draft' "$(litter)" ''
else
    skip 'permissions do not bind here'
fi
chmod -R u+w home

# A gnuplot that signals its caller does so while the draft is half written. Only one of
# several may do it, since a second signal ends a run at once.
mkdir bin
printf '#!/bin/sh\nmkdir "$ONCE" && kill -s "$SIGNAL" $PPID\n' >bin/gnuplot
chmod +x bin/gnuplot
signal_while_drawing() {
    reset
    SIGNAL=$1 ONCE=$PWD/sent-$1 PATH=$PWD/bin:$PATH \
        run new.yaml -o home/report --set report.figures=svg
}
for signal in INT TERM; do
    if sh -c "kill -s $signal \$\$" 2>/dev/null; then
        skip "SIG$signal is ignored here"
        continue
    fi
    signal_while_drawing $signal
    is "SIG$signal ends the run and leaves no draft" "$(kill -l "$status")$(litter)" $signal
    ok 'the old report stays' is_edition old
done
signal_while_drawing KILL
ok 'a killed run leaves the old report' is_edition old
ok 'and a draft' test -n "$(litter)"
run new.yaml -o home/report
is 'which the next run clears' "$(litter)" ''

# publish.c tries every point with a small report; these are some points of a real one.
if strace -o /dev/null -e trace=write -e inject=write:error=ENOSPC:when=9 true 2>/dev/null; then
    disturbed() { # CALL WHEN FAULT
        reset
        ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "trace=$1" -e "inject=$1:$3:when=$2" \
            "$RUNEXP" -j 1 new.yaml -o home/report >out 2>err
        status=$?
    }
    write=write,writev # musl writes its streams with writev
    for point in $write:1 $write:12 $write:30 linkat:2 renameat2:1 linkat:15 renameat2:2; do
        disturbed "${point%:*}" "${point#*:}" signal=KILL
        is "killed at $point" $status 137
        ok 'one report is whole' is_whole
    done
    for nth in 1 12 30; do
        disturbed $write "$nth+" error=ENOSPC
        is "a disk that is full from write $nth on is exit 1" "$status$(litter)" 1
        ok 'the old report stays' is_edition old
    done
else
    skip 'strace cannot inject faults here'
fi

done_testing
