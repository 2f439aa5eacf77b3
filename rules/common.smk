# The checked config, and the helpers that every rule file uses.

import hashlib
import math
import os
import re
import sys
from functools import cache
from pathlib import Path

from topicloom.config import WORKFLOW, load_config
from topicloom.errors import UserError
from topicloom.workflow.code import code_digest
from topicloom.workflow.planning import Planner


def refuse(message):
    print(f"Error: {message}", file=sys.stderr, flush=True)
    os._exit(2)  # Snakemake would print a traceback for any exception


try:
    CONFIG = load_config(config)
    PLANNER = Planner(CONFIG)
except UserError as error:
    refuse(error)

PRESET = CONFIG.preset
OUT = f"results/{PRESET}"
MODEL_CACHE = f"{CONFIG.downloads}/huggingface"
DOWNLOADS = set()  # what the `fetch` target makes
SCORES = {}  # (preset, track) -> its score files
BUNDLED_JOBS = 12

# Jobs read pretrained models from what `fetch` downloaded, and never from the network.
os.environ["HF_HUB_CACHE"] = os.path.abspath(MODEL_CACHE)
os.environ["HF_HUB_OFFLINE"] = "1"

GPU = int(CONFIG.device in ("cuda", "mps"))
# Without a total, Snakemake would start every GPU job at once. `--resources gpu=N` overrides it.
if GPU and workflow.is_main_process and "gpu" not in workflow.global_resources:
    if workflow.local_exec:
        workflow.register_resource("gpu", 1)


def score_folder(preset, track):
    if PRESET == "reference":
        return f"{REFERENCE}/{preset}/{track}"
    return f"{OUT}/scores/{track}"


def tracks_to_run():
    return [] if PRESET == "reference" else CONFIG.tracks


# The scores published in this folder, or else those that came with the package.
REFERENCE = "results/reference/scores"
if not os.path.isdir(REFERENCE):
    REFERENCE = str(WORKFLOW / REFERENCE)
if PRESET == "reference":
    for folder in sorted(Path(REFERENCE).glob("[!.]*/[!.]*")):
        if folder.name in CONFIG.tracks:
            files = sorted(str(file) for file in folder.rglob("*") if file.is_file())
            SCORES[folder.parent.name, folder.name] = files


def code(script, *targets):
    """For params: a digest of the library code behind scripts/SCRIPT."""
    return code_digest(WORKFLOW / "scripts" / script, *targets)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def source_folder(source):
    return f"{CONFIG.downloads}/{source}"


def pretrained(model):
    """For input: what must be downloaded before `model` can load. A folder needs nothing."""
    if os.path.isdir(model):
        return []
    return [f"{MODEL_CACHE}/models--{model.replace('/', '--')}"]


def listing(path):
    """For params: changes when a file below `path` does, which a folder's own date doesn't."""
    files = sorted(file for file in Path(path).rglob("*") if file.is_file())
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


@cache
def stored_bytes(path, changed):
    files = [Path(path), *Path(path).rglob("*")]
    return sum(file.lstat().st_size for file in files if not file.is_dir())


def gigabytes(input, *names):
    """The size of the inputs with these names, or of all. What isn't made yet counts nothing."""
    chosen = [input[name] for name in names] if names else [input]
    paths = [path for own in chosen for path in ([own] if isinstance(own, str) else own)]
    present = [str(path) for path in paths if os.path.exists(path)]
    return sum(stored_bytes(path, os.stat(path).st_mtime_ns) for path in present) / 1e9


def need(base, per_gb=0, of=()):
    """For resources: megabytes or minutes. `base`, and `per_gb` for each gigabyte of the inputs
    named in `of` (or of all); either may be a function of the wildcards. A second attempt gets
    twice as much, a third three times."""

    def amount(wildcards, input, attempt):
        least, rate = (own(wildcards) if callable(own) else own for own in (base, per_gb))
        return attempt * math.ceil(least + (rate and rate * gigabytes(input, *of)))

    return amount


def bundle(name, when=lambda w: True):
    """For group: on a cluster, jobs of this name wait in the queue together and then run in turn.
    Jobs that depend on one another, even through others, must not share a name."""
    if workflow.local_exec:
        return None
    workflow.group_settings.group_components.setdefault(name, BUNDLED_JOBS)
    return lambda w: name if when(w) else None
