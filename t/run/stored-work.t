#!/bin/sh
# Stored tasks outlast mistakes, are never cut short, and never mix two data sets.
. "${srcdir:-.}/t/tap.sh"

rows() { draws "BEGIN { print \"x,y\"; for (i = 0; i < 60; i++) print normal() + $1 * (i % 2) \",\" i % 2 }"; }
tasks() { find ".$1.work" -name '*.task' 2>/dev/null | wc -l | tr -d ' '; }
rows 1 >d.csv
rows 2 >test.csv
cat >e.yaml <<'END'
data: {path: d.csv, target: y}
validation: {folds: 3}
models: [logistic]
report: {figures: []}
END

run e.yaml --shard 1/1 -o r
for slip in validation.fold=5 data.path=typo.csv data.target=Y2; do
    for resume in --resume --quiet; do
        run e.yaml $resume --set $slip -o r
        is "$slip with $resume is refused, and the shard's tasks stay" "$status $(tasks r)" '2 4'
    done
done
cp -R .r.work kept
run e.yaml --resume -o r
ok "a resumed run that reuses them explains nothing" fails grep -e 'done again' -e redone out r/run.yaml
cp -R kept .r.work
run e.yaml --resume --set seed=2 -o r
holds "one of another experiment says so" out 'belong to another experiment'
run e.yaml --resume -o r
holds "and leaves them for the right call" r/run.yaml 'reused: 4'
cp -R kept .r.work
rows 3 >d.csv
run e.yaml --resume -o r
holds "data that changed after the shards is fitted anew" r/run.yaml 'reused: 0'
holds "with the reason" out 'data that has changed'
holds "which the record keeps" r/run.yaml 'redone_because: '

# gnuplot runs between the runs of a sweep, so a stand-in can change a file just then.
mkdir bin
printf '#!/bin/sh\ncd "%s" && eval "$CHANGE"\n' "$scratch" >bin/gnuplot
chmod +x bin/gnuplot
cat >sweep.yaml <<'END'
data: {path: d.csv, target: y}
validation: {method: file, path: test.csv}
models: [logistic]
sweep: {seed: [1, 2]}
END
sweep_while() { CHANGE=$1 PATH=$PWD/bin:$PATH run sweep.yaml -j 1 -o swept; }
sweep_while 'echo 5,1 >>d.csv'
is "a sweep whose data grows is refused" "$status" 2
holds "by the file's name" err 'd.csv: this file changed'
ok "and writes no report" test ! -e swept
is "but keeps its finished tasks" "$(tasks swept)" 1
sweep_while 'sed 2d test.csv >new && mv new test.csv'
holds "so is one whose second file is replaced" err 'test.csv: this file changed'
sweep_while 'cp d.csv new && mv new d.csv'
is "a file that is saved again as it was does no harm" "$status" 0

# The second file is opened after the first has been summed, and before it is parsed.
mkfifo pipe.csv
{ printf 'x,y\n1' | dd of=d.csv conv=notrunc 2>/dev/null && cat test.csv; } >pipe.csv &
run sweep.yaml --set validation.path=pipe.csv --shard 1/1 -o overwritten
kill $! 2>/dev/null
holds "a file that is written while it is read is refused" err 'd.csv: this file changed'
is "before a task is stored" "$(tasks overwritten)" 0

# Each fit takes seconds, so the signal comes in the middle of one.
cat >slow.yaml <<'END'
data: {synthetic: {shape: moons, rows: 100000, features: 6}}
models: [{type: logistic, degree: 3, l2: 1, minimizer: nmsimplex2, max_iterations: 1000000}]
report: {figures: []}
sweep: {seed: [1, 2]}
END
"$RUNEXP" slow.yaml -q -j 1 -o cut &
until [ -d "$(echo .cut.draft-??????)" ] || ! kill -0 $!; do sleep 0.1; done
sleep 0.5
kill -s STOP $!
finished=$(tasks cut)
kill $!
kill -s CONT $!
wait $!
is "an interrupted sweep does not store the fit that it cut off" "$(kill -l $?) $(tasks cut)" "TERM $finished"

done_testing
