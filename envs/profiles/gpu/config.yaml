# scripts/reproduce --profile envs/profiles/gpu --config preset=gpu
# One job on each of this machine's GPUs, or of those in CUDA_VISIBLE_DEVICES, within its memory.
__use_yte__: true
__definitions__:
  - import psutil
  - from topicloom.workflow.gpus import visible_gpus
cores: all
resources:
  gpu: ?max(len(visible_gpus()), 1)
  mem_mb: ?psutil.virtual_memory().total // 1_100_000
rerun-incomplete: true
scheduler: greedy
