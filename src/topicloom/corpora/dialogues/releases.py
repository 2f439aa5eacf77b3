"""SAMSum, DialogSum, ADSC and STAC, as their files were released."""

import ast
import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topicloom.corpora.dialogues.store import Splits
from topicloom.documents import SPLITS, Dialogue, Link, Turn

_DIALOGSUM_SPEAKER = re.compile(r"#person(\w)#:", re.IGNORECASE)
_ADSC_SPEAKER = re.compile(r"\b(S\d):\d+-")
_ADSC_REFERENCE = re.compile(r"-{10}\s+D\d\s+-{10}")


def read_samsum(root: Path) -> Splits:
    import py7zr

    def dialogue(row: dict[str, str]) -> Dialogue:
        lines = (line.partition(":") for line in row["dialogue"].split("\n"))
        turns = _turns((speaker, text) for speaker, _, text in lines)
        return Dialogue(row["id"], turns, [_one_line(row["summary"])])

    with TemporaryDirectory() as scratch, py7zr.SevenZipFile(root / "corpus.7z") as archive:
        archive.extractall(scratch)
        return {
            split: list(map(dialogue, json.loads(Path(scratch, f"{name}.json").read_bytes())))
            for split, name in zip(SPLITS, ("train", "val", "test"), strict=True)
        }


def read_dialogsum(root: Path) -> Splits:
    def dialogue(row: dict[str, str]) -> Dialogue:
        turns = _turns(
            (f"#Person{number}#", text)
            for number, text in _after_marks(_DIALOGSUM_SPEAKER, row["dialogue"])
        )
        summaries = [_one_line(text) for key, text in row.items() if key.startswith("summary")]
        return Dialogue(row["fname"], turns, summaries)

    # The archive is an earlier release, in Python's notation. Only its training file is used.
    with zipfile.ZipFile(root / "DialogSum_Data.zip") as archive:
        lines = archive.read("DialogSum_Data/dialogsum.train.jsonl").splitlines()
    splits: Splits = {"train": [dialogue(ast.literal_eval(line.decode())) for line in lines]}
    for split in SPLITS[1:]:
        splits[split] = list(map(dialogue, _rows(root / f"DialogSum_Data/dialogsum.{split}.jsonl")))
    return splits


def read_adsc(root: Path) -> Splits:
    def dialogue(row: dict[str, str]) -> Dialogue:
        summaries = map(_one_line, _ADSC_REFERENCE.split(row["Summary"])[1:])
        return Dialogue(
            row["key"], _turns(_after_marks(_ADSC_SPEAKER, row["Dialog"])), [*summaries]
        )

    [file] = root.rglob("AllDialogs_phase1_Formatted.json")
    return {"test": list(map(dialogue, json.loads(file.read_bytes())))}


def read_stac(root: Path) -> Splits:
    """A turn here is one discourse unit, which may be only a part of a message."""

    def dialogue(row: dict[str, Any]) -> Dialogue:
        turns = [Turn(unit["speaker"], unit["text"].strip()) for unit in row["edus"]]
        links = [Link(link["x"], link["y"], link["type"]) for link in row["relations"]]
        return Dialogue(row["id"], turns, links=links)

    return {split: list(map(dialogue, _rows(root / f"data/stac/{split}.json"))) for split in SPLITS}


def _rows(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def _after_marks(mark: re.Pattern[str], text: str) -> Iterable[tuple[str, str]]:
    """Each mark's group, and the text up to the next mark."""
    parts = mark.split(text)
    return zip(parts[1::2], parts[2::2], strict=True)


def _turns(spoken: Iterable[tuple[str, str]]) -> list[Turn]:
    return [Turn(speaker.strip(), text.strip()) for speaker, text in spoken if text.strip()]


def _one_line(text: str) -> str:
    return " ".join(text.split())
