#!/bin/sh
# What runexp-slurm asks of sbatch, which a script stands in for.
. "${srcdir:-.}/t/tap.sh"

command -v bash >/dev/null || skip_all "bash is not installed"
mkdir bin
cat >bin/sbatch <<'END'
#!/bin/sh
cat >/dev/null
shift 2
echo "$* ${SBATCH_ARRAY_INX-}" >>calls
echo "7${CLUSTER:+;$CLUSTER}"
END
chmod +x bin/sbatch
printf 'data: {synthetic: {shape: blobs, rows: 100}}\nmodels: [logistic]\n' >e.yaml
submit() {
    : >calls
    RUNEXP=$RUNEXP PATH=$PWD/bin:$PATH "$top/build-aux/runexp-slurm" e.yaml --shards 4 "$@" >out 2>err
    echo "$? $(xargs <calls)"
}

is "both jobs get the user's options" "$(submit -t 5)" '0 -t 5 --array=1-4 -t 5 --dependency=afterany:7'
throttled='0 --array=1-4%2 --dependency=afterany:7'
for option in --array=1-4%2 '--array 1-4%2' '-a 1-4%2' -a1-4%2 --array=%2; do
    # shellcheck disable=SC2086
    is "but only the shards get $option" "$(submit $option)" "$throttled"
done
is "or SBATCH_ARRAY_INX" "$(export SBATCH_ARRAY_INX=1-4%2 && submit)" "$throttled"
is "indices that are no shards are refused" "$(submit --array=0-3)$(submit --array=1,3-5:2)" '2 2 '

is "the last job goes to the cluster that took the shards" "$(export CLUSTER=west && submit -M east,west)" \
    '0 -M east,west --array=1-4 -M east,west --dependency=afterany:7 --clusters=west'
holds "which is named" out 'Job 7 on cluster west runs'

is "a mistake is not queued" "$(submit -- --set validation.fold=3)" '2 '
holds "and is explained" err 'folds'
is "data too large for this node is queued" \
    "$(submit -- --set data.synthetic.rows=2000000000 --set data.synthetic.features=100000)" \
    '0 --array=1-4 --dependency=afterany:7'
holds "with a note" err 'this node cannot finish the check'

done_testing
