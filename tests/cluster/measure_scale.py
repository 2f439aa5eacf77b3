"""Time and peak memory of the workflow's own jobs, on two sizes of a generated corpus:

python tests/cluster/measure_scale.py EMPTY_FOLDER [DOCUMENTS]
"""

import io
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import yaml
from tabulate import tabulate

STAGES = ["read", "prepare", "overlap", "encode", "train", "predict", "score"]
SPLITS = ["train"] * 8 + ["dev", "test"]


def generate(file, documents):
    """In Wiki-727K's form: about 6 sections of 8 sentences of 22 words, by Zipf's law."""
    rng = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(
        ["".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(50_000)], object
    )
    with tarfile.open(file, "w:bz2") as archive:
        for number in range(documents):
            lines = []
            for heading in rng.choice(words[:100], rng.integers(3, 10)):
                lines.append(f"========,2,{heading}.")
                for length in rng.integers(8, 37, rng.integers(2, 15)):
                    ranks = (len(words) ** rng.random(length)).astype(int)
                    lines.append(" ".join(words[ranks - 1]) + ".")
            text = "\n".join(lines).encode()
            member = tarfile.TarInfo(f"{SPLITS[number % 10]}/{number}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))


def measure(folder, sizes):
    corpora = {name: {"format": "wiki727k_archive", "path": f"{name}.tar.bz2"} for name in sizes}
    table = {"title": "Scale", "models": ["textseg"], "train": list(sizes)}
    preset = {
        "like": "cpu",
        "tracks": ["segmentation"],
        "corpora": {name: own | {"topics": 30, "shards": 2} for name, own in corpora.items()},
        "encoders": {"words": {"corpus": next(iter(sizes)), "epochs": 1}},
        "segmentation": {
            "run": ["scale"],
            "tables": {"scale": table},
            "models": {"textseg": {"training": {"max_steps": 100, "evaluations": 1}}},
        },
    }
    config = {"preset": "scale", "presets": {"scale": preset}}
    (folder / "scale.yaml").write_text(yaml.safe_dump(config))
    for name, documents in sizes.items():
        generate(folder / f"{name}.tar.bz2", documents)
    targets = [f"results/scale/scores/segmentation/runs/textseg.{name}.0.json" for name in sizes]
    subprocess.run(
        ["topicloom", "run", *targets, "--configfile", "scale.yaml"], cwd=folder, check=True
    )


def costs(folder, stage, name):
    """The CPU time of a stage's jobs together, and the memory of the largest."""
    logs = (folder / "results/scale/logs" / stage).rglob("*.log")
    own = [log.read_text() for log in logs if log.name.startswith((name, f"textseg.{name}"))]
    found = np.array([re.search(r"in ([\d.]+) s.* (\d+) MB", text).groups() for text in own], float)
    return [len(own), round(found[:, 0].sum(), 1), found[:, 1].max()]


if __name__ == "__main__":
    folder, documents = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3000
    sizes = {"once": documents, "tenfold": 10 * documents}
    measure(folder, sizes)
    rows = [[stage, *(n for name in sizes for n in costs(folder, stage, name))] for stage in STAGES]
    heads = [f"{what}, {size:,}" for size in sizes.values() for what in ("Jobs", "CPU s", "MB")]
    print(tabulate(rows, ["Stage", *heads], "github"))
