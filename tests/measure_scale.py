"""Time and peak memory of the workflow's own jobs, on two sizes of a generated corpus:

python tests/measure_scale.py segmentation|linking FOLDER [-- SNAKEMAKE ARGS]

Run again, it goes on where it stopped.
"""

import re
import subprocess
from pathlib import Path

import ccks_like
import click
import numpy as np
import wiki_like
import yaml
from tabulate import tabulate

from topicloom.linking.settings import LinkerSettings

# Each stage's logs, where {} is the corpus.
STAGES = {
    "segmentation": {
        "Read the archive": "read/{}.*",
        "Shuffle and write": "prepare/{}.*",
        "Check overlap": "overlap/{}.*",
        "Encode": "encode/*/{}.*",
        "Train": "train/textseg.{}.*",
        "Predict": "predict/textseg.{}.*/*",
        "Score": "score/textseg.{}.*",
    },
    "linking": {
        "Read the entities": "linking/read/{}.*",
        "Join them, and write the texts": "linking/prepare/{}.*",
        "Keywords": "linking/keywords/{}.*",
        "Tokens": "linking/tokens/{}.*",
        "Train LDA": "linking/topics/{}.*",
        "Train the matcher": "linking/train/{}.bert.*",
        "Match": "linking/match/{}.*",
        "Graph and scores": "linking/score/{}.paper.*",
        "Sweep two settings": "linking/sweep/{}.*",
        "Train our linker": "linking/train/{}.ours.*",
        "Link with it": "linking/link/{}.*",
        "Score it": "linking/score/{}.ours.*",
    },
}
SIZES = {"segmentation": 3000, "linking": ccks_like.ENTITIES // 10}


def segmentation(folder, sizes):
    """Generate the corpora. Return the preset and the targets."""
    for name, documents in sizes.items():
        if not (archive := folder / f"{name}.tar.bz2").exists():
            wiki_like.generate(archive, documents)
    corpora = {name: {"format": "wiki727k_archive", "path": f"{name}.tar.bz2"} for name in sizes}
    table = {"title": "Scale", "models": ["textseg"], "train": list(sizes)}
    preset = {
        "corpora": {name: own | {"topics": 30, "shards": 2} for name, own in corpora.items()},
        "encoders": {"words": {"corpus": next(iter(sizes)), "epochs": 1}},
        "segmentation": {
            "run": ["scale"],
            "tables": {"scale": table},
            "models": {"textseg": {"training": {"max_steps": 100, "evaluations": 1}}},
        },
    }
    return preset, [f"results/scale/scores/segmentation/runs/textseg.{n}.0.json" for n in sizes]


def linking(folder, sizes):
    for name, entities in sizes.items():
        if not (folder / name).exists():
            ccks_like.generate(folder / name, entities)
    models = ["random", "most_frequent", "match", "topic", "topic_graph", "ours"]
    own = {"models": models, "sweeps": True, "shards": 2}
    track = {
        "run": list(sizes),
        "corpora": {name: own | {"path": name} for name in sizes},
        "matcher": {
            "encoders": {"zh": LinkerSettings().encoder},
            "layers": 1,
            "max_tokens": 32,
            "fill_negatives": True,
            "training": {"max_steps": 100},
        },
        "topics": {"passes": 1},
        "sweeps": {"topics": [60], "keywords": [12]},
        "full_depth_mentions": 0,
        "scale_entities": 0,
    }
    return {"linking": track}, ["linking"]


def costs(logs):
    """The CPU time of a stage's jobs together, and the memory of the largest."""
    ends = (re.search(r"done in ([\d.]+) s.* (\d+) MB", log.read_text()) for log in logs)
    found = np.array([end.groups() for end in ends], float)
    return round(found[:, 0].sum(), 1), found[:, 1].max()


@click.command(help=__doc__)
@click.argument("track", type=click.Choice(list(STAGES)))
@click.argument("folder", type=Path)
@click.argument("arguments", nargs=-1)
@click.option("--size", type=int, help="Documents or entities of the smaller corpus.")
def main(track, folder, arguments, size):
    sizes = {"once": size or SIZES[track], "tenfold": 10 * (size or SIZES[track])}
    folder.mkdir(parents=True, exist_ok=True)
    preset, targets = {"segmentation": segmentation, "linking": linking}[track](folder, sizes)
    config = {"preset": "scale", "presets": {"scale": preset | {"like": "cpu", "tracks": [track]}}}
    (folder / "scale.yaml").write_text(yaml.safe_dump(config))
    command = ["topicloom", "run", *targets, "--configfile", "scale.yaml", *arguments]
    subprocess.run(command, cwd=folder, check=True)
    logs = folder / "results/scale/logs"
    rows = [
        [stage, *(n for name in sizes for n in costs(logs.glob(pattern.format(name))))]
        for stage, pattern in STAGES[track].items()
    ]
    heads = [f"{what}, {size:,}" for size in sizes.values() for what in ("CPU s", "MB")]
    print(tabulate(rows, ["Stage", *heads], "github"))


if __name__ == "__main__":
    main()
