# Conda supplies Python, and pip the pinned packages: conda-forge's versions differ, and on a login
# node without a GPU it would choose a torch for the CPU.
name: topicloom
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable ..[slurm]
