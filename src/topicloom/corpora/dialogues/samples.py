"""The model-written dialogues in the package. sample/README.md describes their notation."""

from importlib.resources import files

from topicloom.corpora.dialogues.store import Splits
from topicloom.documents import SPLITS, Dialogue, Link, Turn


def sample_chats() -> Splits:
    return {split: _read(split) for split in SPLITS}


def sample_debates() -> Splits:
    return {"test": _read("debates")}


def _read(name: str) -> list[Dialogue]:
    blocks = (files(__package__) / "sample" / f"{name}.txt").read_text("utf-8").split("\n\n")
    return [_dialogue(f"{name}_{number}", block) for number, block in enumerate(blocks)]


def _dialogue(id: str, block: str) -> Dialogue:
    summary, *lines = block.splitlines()
    turns, links = [], []
    for position, line in enumerate(lines):
        message, *labels = line.split(" | ")
        speaker, text = message.split(": ", 1)
        turns.append(Turn(speaker, text))
        links += [Link(int(head), position, relation) for head, relation in map(str.split, labels)]
    return Dialogue(id, turns, [summary], links)
