#!/bin/sh
# The thread count heeds Slurm and the BLAS, and tasks of another BLAS are not reused.
. "${srcdir:-.}/t/tap.sh"

unset OMP_NUM_THREADS SLURM_CPUS_PER_TASK
threads() { env "$@" --version | sed -n 's/^threads: *//p'; }
[ "$(threads "$RUNEXP" -j 2)" = 2 ] || skip_all "this BLAS allows one thread"

is "Slurm's CPUs are the default" "$(threads SLURM_CPUS_PER_TASK=1 "$RUNEXP")" 1
is "but no more than there are" "$(threads SLURM_CPUS_PER_TASK=9999 "$RUNEXP")" "$(threads "$RUNEXP")"
is "OMP_NUM_THREADS goes first" "$(threads SLURM_CPUS_PER_TASK=1 OMP_NUM_THREADS=3 "$RUNEXP")" 3
is "and so does -j" "$(threads SLURM_CPUS_PER_TASK=1 "$RUNEXP" -j 3)" 3

# This library changes only what OpenBLAS says of itself.
cat >blas.c <<'END'
#include <stdlib.h>
#include <string.h>
char *openblas_get_config(void) { return getenv("BLAS"); }
int openblas_get_parallel(void) { return !strstr(getenv("BLAS"), "SINGLE_THREADED"); }
END
cc -shared -fPIC -o blas.so blas.c 2>/dev/null
with_blas() {
    said=$1
    shift
    BLAS="OpenBLAS $said" LD_PRELOAD=$scratch/blas.so ASAN_OPTIONS=verify_asan_link_order=0 "$RUNEXP" "$@"
}
if ! with_blas mock --version 2>&1 | grep -q 'OpenBLAS mock'; then
    skip "OpenBLAS cannot be stood in for here"
    done_testing
    exit
fi

cat >e.yaml <<'END'
data: {synthetic: {shape: blobs, rows: 100}}
validation: {folds: 3}
models: [logistic]
report: {figures: []}
END
with_blas SINGLE_THREADED e.yaml -q -j 4 -o serial
ok "a serial OpenBLAS is called from one thread" grep -x 'threads: 1' serial/run.yaml
with_blas MAX_THREADS=3 e.yaml -q -j 700 -o many
ok "another from no more than it has room for" grep -x 'threads: 3' many/run.yaml

with_blas '0.3.21 Haswell' e.yaml -q --shard 1/2 -o mixed
with_blas '0.3.21 SkylakeX' e.yaml -q --shard 2/2 -o mixed
with_blas '0.3.21 Haswell' e.yaml --resume -o mixed >out 2>err
holds "a shard of another OpenBLAS kernel is redone" mixed/run.yaml 'done: 2, reused: 2'
holds "and both kernels are named" out 'SkylakeX there, OpenBLAS 0.3.21 Haswell here'

done_testing
