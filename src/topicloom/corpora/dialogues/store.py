"""A prepared dialogue corpus: a folder with a JSON file for each split that it has."""

from pathlib import Path

from pydantic import TypeAdapter

from topicloom.documents import Dialogue, Split
from topicloom.outputs import staged

Splits = dict[Split, list[Dialogue]]

_DIALOGUES = TypeAdapter(list[Dialogue])


def save_splits(splits: Splits, folder: Path) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        for split, dialogues in splits.items():
            (draft / f"{split}.json").write_bytes(_DIALOGUES.dump_json(dialogues))


def load_split(folder: Path, split: Split) -> list[Dialogue]:
    file = folder / f"{split}.json"
    if folder.is_dir() and not file.exists():
        return []
    return _DIALOGUES.validate_json(file.read_bytes())
