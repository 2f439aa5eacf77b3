# Conda supplies Python, and pip the pinned packages: conda-forge's versions differ, and on a login
# node without a GPU it would choose a torch for the CPU.
name: topicloom
channels:
  - conda-forge
dependencies:
  - python=3.14
  - gensim=4.4.0 # PyPI has no wheel of it for this Python
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable ..[slurm]
