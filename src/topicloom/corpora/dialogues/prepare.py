"""From a dialogue corpus as it is published to the folder that every summarisation job reads."""

import logging
import re
from collections.abc import Callable
from pathlib import Path

from topicloom.corpora.dialogues import releases, samples
from topicloom.corpora.dialogues.repeats import without_repeats
from topicloom.corpora.dialogues.store import Splits, save_splits
from topicloom.corpora.formats.base import split_named_in
from topicloom.documents import SPLITS
from topicloom.errors import UserError, unknown_name
from topicloom.readers.summaries import data_files, read_summarised

log = logging.getLogger(__name__)

_MOST_DEV = 200  # dialogues taken from the end of train, where a corpus has no dev; else a tenth


def _read_own(root: Path) -> Splits:
    """A file or folder named after a split gives its dialogues that split. All others are test."""
    splits: Splits = {}
    for file in data_files(root):
        words = re.split(r"[\W_]+", "/".join([*file.relative_to(root).parts[:-1], file.stem]))
        split = split_named_in(*words) or "test"
        splits.setdefault(split, []).extend(read_summarised(file))
    if "test" not in splits:
        raise UserError(f"{root}: there is no test file here, such as test.jsonl")
    if "dev" not in splits and len(train := splits.get("train", [])) > 1:
        cut = len(train) - min(max(len(train) // 10, 1), _MOST_DEV)
        splits["train"], splits["dev"] = train[:cut], train[cut:]
    return splits


_EMBEDDED = {"sample": samples.sample_chats, "sample_debates": samples.sample_debates}
_READERS: dict[str, Callable[[Path], Splits]] = {
    "samsum": releases.read_samsum,
    "dialogsum": releases.read_dialogsum,
    "adsc": releases.read_adsc,
    "stac": releases.read_stac,
    "jsonl": _read_own,
}


def prepare(format: str, root: Path | None, target: Path) -> None:
    """Write the corpus to `target`. The test split stays whole and in order."""
    if format in _EMBEDDED:
        splits = _EMBEDDED[format]()
    elif format not in _READERS:
        raise UserError(unknown_name("dialogue format", format, [*_READERS, *_EMBEDDED]))
    elif root is None:
        raise UserError(f"a corpus in the format '{format}' needs a `source` or a `path`")
    else:
        splits = _READERS[format](root)
    for split in SPLITS[:2]:
        if given := splits.get(split):
            splits[split] = without_repeats((each for each in given if each.turns), splits["test"])
            dropped = len(given) - len(splits[split])
            log.info("%s: %d dialogues are empty or repeat a test dialogue", split, dropped)
    save_splits(splits, target)
