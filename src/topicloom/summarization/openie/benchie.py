"""BenchIE (Gashteovski et al. 2022): its files, and its fact-based metric."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

Slots = tuple[str, str, str]
Pattern = tuple[re.Pattern[str], ...]

_GOLD = "data/gold/2_annotators/benchie_gold_annotations_en.txt"
_OUTPUTS = "data/oie_systems_explicit_extractions"
_PART = re.compile(r"\S*\[[^\]]*\]\S*|\S+")


class Item(NamedTuple):
    """A sentence, and for each of its facts the wordings that count as right."""

    id: str
    words: list[str]
    facts: list[list[Pattern]]


class Counts(NamedTuple):
    found: int  # facts, each once
    wrong: int  # triples that word no fact
    facts: int


def read_gold(root: Path) -> list[Item]:
    items: list[Item] = []
    for line in (root / _GOLD).read_text("utf-8").splitlines():
        if line.startswith("sent_id:"):
            name, _, text = line.removeprefix("sent_id:").partition("\t")
            items.append(Item(name, text.split(), []))
        elif " --> " in line:
            items[-1].facts[-1].append(tuple(map(slot_pattern, line.split(" --> "))))
        elif line.strip():
            items[-1].facts.append([])
    return items


def read_output(root: Path, system: str, items: Sequence[Item]) -> list[list[Slots]]:
    """A published system's triples for each sentence."""
    triples: dict[str, list[Slots]] = {item.id: [] for item in items}
    for line in (root / _OUTPUTS / f"{system}_explicit.txt").read_text("utf-8").splitlines():
        name, subject, relation, words = line.split("\t")
        triples[name].append((subject, relation, words))
    return list(triples.values())


def slot_pattern(slot: str) -> re.Pattern[str]:
    """Matches a slot's words, each followed by a space. What is in brackets may be left out."""
    pattern = ""
    for part in _PART.findall(slot):
        words = re.escape(" ".join(re.sub(r"[\[\]]", "", part).split()) + " ")
        pattern += f"(?:{words})?" if "[" in part else words
    return re.compile(pattern)


def count(item: Item, triples: Iterable[Slots]) -> Counts:
    """A second wording of a fact that was found is neither right nor wrong."""
    found, wrong = set(), 0
    for triple in triples:
        slots = [" ".join(slot.split()) + " " for slot in triple]
        fitting = (
            number
            for number, wordings in enumerate(item.facts)
            if any(
                all(map(re.Pattern.fullmatch, wording, slots, strict=True)) for wording in wordings
            )
        )
        if (number := next(fitting, None)) is None:
            wrong += 1
        else:
            found.add(number)
    return Counts(len(found), wrong, len(item.facts))
