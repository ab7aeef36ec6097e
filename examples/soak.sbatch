#!/bin/bash
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --time=72:00:00
#SBATCH --no-kill

# The soak ends by itself shortly before the time limit.
srun --mpi=pmi2 --kill-on-bad-exit=0 java -jar drpml.jar soak --duration 72h --out "soak-$SLURM_JOB_ID" "$@"
status=$?
java -jar drpml.jar report --ended "soak-$SLURM_JOB_ID"
exit $status
