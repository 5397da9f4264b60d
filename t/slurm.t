#!/bin/sh
# runexp-slurm on a real Slurm of one node, which runs in a network namespace of its own.
. "${srcdir:-.}/t/tap.sh"

PATH=$PATH:/usr/sbin:/sbin
for program in slurmctld slurmd sbatch munged ip; do
    command -v $program >/dev/null || skip_all "$program is not installed"
done
if [ -z "${RUNEXP_TEST_CLUSTER-}" ]; then
    [ "$(id -u)" -eq 0 ] && unshare -n true || skip_all "a private network needs root"
    cd "$build" && RUNEXP_TEST_CLUSTER=1 unshare -n sh "$top/t/slurm.t"
    exit
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo
host=$(hostname -s)
chmod 755 .
mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
export SLURM_CONF="$scratch/slurm.conf"
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END

# eventually COMMAND...: waits up to two minutes for it to succeed.
eventually() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    return 1
}
munged --foreground --force --socket="$scratch/munge.socket" --key-file="$scratch/munge.key" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >munge.out 2>&1 &
daemons=$!
trap 'kill $daemons; wait; rm -rf "$scratch"' EXIT
eventually test -S munge.socket
slurmctld -D >slurmctld.out 2>&1 &
daemons="$daemons $!"
slurmd -D >slurmd.out 2>&1 &
daemons="$daemons $!"
is_idle() { sinfo -h -o %t | grep -qx idle; }
is_empty() { [ "$(squeue -h; echo end)" = end ]; }
ok "the cluster is up" eventually is_idle

cat >'my sweep.yaml' <<'END'
data: {synthetic: {shape: moons, rows: 2000}}
models: [{name: m, type: logistic, l2: auto}]
sweep: {models.m.degree: [1, 2, 3]}
report: {figures: [], predictions: false}
END
# Shard 2 stands still, so that it is sure to be running when it is killed.
cat >stalling-runexp <<END
#!/bin/sh
case "\$*" in *2/3) touch stalled && exec sleep 100 ;; esac
exec "$RUNEXP" "\$@"
END
chmod +x stalling-runexp
RUNEXP=$scratch/stalling-runexp "$top/build-aux/runexp-slurm" 'my sweep.yaml' --shards 3 \
    --time=5 -- -o 'on cluster' >submitted 2>&1
holds "the array and the last job are submitted" submitted "then writes the report"
ok "shard 2 starts" eventually test -e stalled
ok "and is killed" scancel --signal=KILL --full "$(awk 'NR == 1 { print $2 }' submitted)_2"
ok "the jobs end" eventually is_empty

run 'my sweep.yaml' -o alone
ln -s 'on cluster' cluster
ok "the report is that of a single run" same_tables alone cluster
is "the last job redid only the killed shard's third" \
    "$(sed -n 's/.*reused: *\([0-9]*\).*/\1/p' cluster/runs/*/run.yaml | awk '{ n += $1 } END { print n }')" 12
ok "a mistake is caught before it is queued" \
    fails env RUNEXP="$RUNEXP" "$top/build-aux/runexp-slurm" absent.yaml --shards 2

done_testing
