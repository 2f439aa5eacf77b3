# The checked config, and the helpers that every rule file uses.

import atexit
import hashlib
import math
import os
import re
import sys
from functools import cache
from pathlib import Path

from topicloom.config import WORKFLOW, load_config
from topicloom.errors import UserError
from topicloom.workflow.code import Digests
from topicloom.workflow.gpus import visible_gpus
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

GPU = int(CONFIG.device in ("cuda", "mps") or (CONFIG.device == "auto" and bool(visible_gpus())))
CUDA_MB = 3000 * GPU  # what the driver and its libraries take of a job's own memory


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


DIGESTS = Digests(Path(".snakemake/code.json").absolute(), WORKFLOW / "scripts")
if workflow.is_main_process:
    atexit.register(DIGESTS.save)


def code(script, *targets):
    """For params: a digest of the library code behind scripts/SCRIPT."""
    return DIGESTS.of(script, *targets)


def download_script(script):
    """For script: a copy with an ancient date. Snakemake deletes and remakes whatever is older
    than its script, which after a `git pull` would be every download, even offline."""
    copy = Path(".snakemake", script).absolute()
    if workflow.is_main_process:
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes((WORKFLOW / "scripts" / script).read_bytes())
        os.utime(copy, (0, 0))
    return str(copy)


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
def stored_bytes(path, files, changed):
    found = Path(path).rglob(files) if os.path.isdir(path) else [Path(path)]
    return sum(file.lstat().st_size for file in found if not file.is_dir())


def gigabytes(inputs, files):
    """What isn't made yet counts nothing."""
    paths = [path for own in inputs for path in ([own] if isinstance(own, str) else own)]
    present = {str(path) for path in paths if os.path.exists(path)}
    return sum(stored_bytes(path, files, os.stat(path).st_mtime_ns) for path in present) / 1e9


def need(base, per_gb=0, of=(), files="*"):
    """For resources: megabytes or minutes. `base`, and `per_gb` for each gigabyte of the `files`
    in the inputs named in `of` (or in all). Those three may be functions of the wildcards.
    A second attempt gets twice as much, a third three times."""

    def amount(wildcards, input, attempt):
        least, rate, pattern = (x(wildcards) if callable(x) else x for x in (base, per_gb, files))
        size = rate and gigabytes([input[name] for name in of] or input, pattern)
        return attempt * math.ceil(least + rate * size)

    return amount


def training_minutes(settings, of):
    """For runtime. `settings` gives a job's TrainingSettings; `of` names the input with its text.
    Small networks were measured at up to 40 s for a million tokens on one core."""
    minutes = 0.5 if GPU else 2  # for a million tokens; a gigabyte of text has 200 million

    def limited(w):
        return (settings(w).max_steps or 0) * settings(w).batch_tokens / 1e6 * minutes

    def per_gb(w):
        return 0 if settings(w).max_steps else settings(w).epochs * 200 * minutes

    return need(lambda w: (10 if GPU else 3) + limited(w), per_gb, of)


def bundle(name, when=lambda w: True, gpu=lambda w: False):
    """For group: on a cluster, jobs of this name wait in the queue together and then run in turn.
    Jobs that depend on one another, even through others, must not share a name. Where only some
    want a GPU, the rest don't keep it waiting."""

    def group(w):  # called once the executor is known, which it isn't while this file is read
        if workflow.local_exec or not when(w):
            return None
        own = f"{name}_gpu" if gpu(w) else name
        workflow.group_settings.group_components.setdefault(own, BUNDLED_JOBS)
        return own

    return group


def flat(files):
    return [file for own in files.values() for file in own]
