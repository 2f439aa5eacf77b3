# The checked config, and the helpers that every rule file uses.

import hashlib
import os
import re
import sys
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
