"""The job that times a first answer from a generated knowledge base of CCKS2020's size and form."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.encoders.words import jieba
from topicloom.errors import UserError
from topicloom.linking.scores import Scale, Start
from topicloom.provenance import provenance, write_scores

_DISTINCT_NAMES = 0.86  # per entity, as in CCKS2020
_ABSTRACT_WORDS = 90  # with ten attributes, about the 900 bytes of a real entity
_PREDICATES = (
    "中文名",
    "外文名",
    "类别",
    "作者",
    "时间",
    "地区",
    "来源",
    "状态",
    "标签",
    "义项描述",
)
_PROGRAM = """
import resource, sys
from topicloom import Linker
from topicloom.linking.settings import LinkerSettings
settings = LinkerSettings.model_validate_json(sys.argv[3])
assert Linker.load(kb=sys.argv[1], device="cpu", settings=settings)(sys.argv[2])
usage = resource.getrusage(resource.RUSAGE_SELF)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def time_start(run: dict[str, Any], target: Path) -> None:
    """A new process, from its start to its answer: once with no index, and once with it cached."""
    with tempfile.TemporaryDirectory() as folder:
        kb = Path(folder, "kb.json")
        text = generate(kb, run["entities"], run["seed"])
        command = [sys.executable, "-c", _PROGRAM, str(kb), text, json.dumps(run["linker"])]
        first, cached = (_start(command, folder) for _ in range(2))
        megabytes = round(kb.stat().st_size / 1e6, 1)
    scale = Scale(
        provenance=provenance(run["preset"], run["seed"]),
        entities=run["entities"],
        megabytes=megabytes,
        first=first,
        cached=cached,
    )
    write_scores(scale, target)


def _start(command: list[str], cache: str) -> Start:
    environment = os.environ | {"TOPICLOOM_CACHE": cache, "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"the linker failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    unit = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss
    return Start(seconds=round(seconds, 1), peak_megabytes=round(peak * unit / 1e6))


def generate(path: Path, count: int, seed: int) -> str:
    """Write entities made of jieba's words, drawn by frequency. Return a text that names some."""
    rng = np.random.default_rng(seed)
    jieba().initialize()
    frequencies = {word: n for word, n in jieba().dt.FREQ.items() if n}
    words, odds = np.array([*frequencies], object), np.cumsum([*frequencies.values()])
    distinct = max(int(count * _DISTINCT_NAMES), 1)
    names = ["".join(pair) for pair in rng.choice(words, (distinct, 2))]
    # The rest are namesakes, of which the commonest name has a few hundred.
    names += [names[int(place)] for place in distinct * rng.random(count - distinct) ** 2.5]
    with path.open("w", encoding="utf-8") as file:
        for number, name in enumerate(names):
            drawn = words[
                odds.searchsorted(rng.integers(odds[-1], size=_ABSTRACT_WORDS + 20), "right")
            ]
            objects = ["，".join("".join(drawn[at : at + 6]) for at in range(20, len(drawn), 6))]
            objects += list(drawn[0:20:2] + drawn[1:20:2])
            data = [
                {"predicate": p, "object": o}
                for p, o in zip(("摘要", *_PREDICATES), objects, strict=True)
            ]
            record = {
                "alias": [name + drawn[0]],
                "subject_id": str(number),
                "subject": name,
                "type": "Other",
                "data": data,
            }
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return f"《{names[0]}》和《{names[-1]}》有什么关系"
