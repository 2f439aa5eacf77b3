# scripts/reproduce --profile envs/profiles/slurm --config preset=paper
# For your site: name its partitions in partitions.yaml, and set the three lines marked SITE.
executor: slurm
jobs: 100 # SITE: in the queue at once
slurm-partition-config: partitions.yaml
default-resources:
  # slurm_account: my-project # SITE: without it, your default account pays
  turn: 1 # so that the jobs of a bundle run one after another, in the space of one
resources:
  runtime: 1440 # SITE: the minutes that a job may ask for. Training goes on at its next attempt

retries: 2
slurm-requeue: true
rerun-incomplete: true
keep-going: true
latency-wait: 60
scheduler: greedy
slurm-status-command: squeue # sacct waits for ever where accounting is off
slurm-init-seconds-before-status-checks: 10
slurm-pass-command-as-script: true # or the shell would take the quotes out of --config
