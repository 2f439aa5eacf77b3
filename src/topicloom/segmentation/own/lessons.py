"""Training examples, made afresh from the corpora's documents in the forms that users bring."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from topicloom.corpora.prepare import outline
from topicloom.documents import Section, Segmented

_PUNCTUATION = re.compile(r"\{\w+\}|[^\w\s']+")  # and transcribers' notes, such as {vocalsound}
_SENTENCE_END = re.compile(r"(?<=[.?!]) +")
_NOTE = re.compile(r"\{\w+\} ?| (?=[.,?!])")
_EVERY_LEVEL = 9


def varied(document: Segmented, spoken: bool, rng: np.random.Generator) -> Segmented:
    """A document's own sections, or the sub-sections of one of them."""
    if spoken:
        return document if rng.random() < 0.6 else by_sentence(document)
    body = outline(document, _EVERY_LEVEL, lead=False)
    if rng.random() < 0.08:
        document = _one_section(document, rng)
    elif rng.random() < 0.7 and sum(section.level <= 1 for section in body.sections) > 1:
        document = body
    return document


def glued(documents: Sequence[Segmented], rng: np.random.Generator) -> Segmented:
    """Passages of unrelated documents, one after another. Nothing announces their boundaries, so
    they teach a change of subject. A single passage teaches that there may be none."""
    typical = np.exp(rng.uniform(np.log(4), np.log(40)))  # units in a passage
    repetitive = rng.random() < 0.1  # as speech is, or a recogniser in a loop
    units: list[str] = []
    sections, paragraphs = [], []
    for number in rng.permutation(len(documents))[: rng.choice([1, 2, 2, 2, 3, 3, 4, 5])]:
        document, wanted = documents[number], max(round(typical * rng.uniform(0.6, 1.5)), 2)
        spans = np.array(outline(document, 1, lead=True).spans)
        sizes = np.minimum(spans[:, 1] - spans[:, 0], wanted) ** 3
        start, end = spans[rng.choice(len(spans), p=sizes / sizes.sum())]
        start = rng.integers(start, max(end - wanted, start) + 1)
        passage = document.window(start, min(start + wanted, end))
        sections.append(Section(len(units)))
        paragraphs += [len(units) + at for at in sorted({0, *passage.paragraphs})]
        own = passage.units
        if repetitive:
            kept = rng.integers(len(own)) + 1
            own = [own[at] for at in rng.integers(kept, size=wanted)]
        units += own
    return Segmented("glued", units, sections, paragraphs)


def in_any_form(document: Segmented, rng: np.random.Generator) -> Segmented:
    form = rng.random()
    if form < 0.1:
        return as_captions(document, rng)
    return unpunctuated(document) if form < 0.2 else document


def in_own_units(document: Segmented, rng: np.random.Generator) -> Segmented:
    """The forms that give a sentence encoder nothing new to read."""
    return unpunctuated(document) if rng.random() < 0.1 else document


def as_captions(document: Segmented, rng: np.random.Generator) -> Segmented:
    return in_runs(unpunctuated(document), int(rng.integers(40, 130)))


def unpunctuated(document: Segmented) -> Segmented:
    return replace(document, units=list(map(bare, document.units)))


def bare(unit: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", unit).lower().split())


def in_runs(document: Segmented, size: int) -> Segmented:
    """Units of about `size` bytes that pay no heed to sentences, as in automatic captions."""
    text = " ".join(document.units)
    chinese = len(text.encode()) > 2 * len(text)
    if chinese:
        tokens = [list(unit.replace(" ", "")) for unit in document.units]
    else:
        tokens = [unit.split() for unit in document.units]
    stream = [token for unit in tokens for token in unit]
    step = max(size * len(stream) // (len(text.encode()) + 1), 1)
    space = "" if chinese else " "
    units = [space.join(stream[at : at + step]) for at in range(0, len(stream), step)] or [""]
    places = np.rint(np.cumsum([0, *map(len, tokens)]) / step).clip(0, len(units) - 1)
    # Where sections fall together, the highest stands.
    levels: dict[int, int] = {}
    for section in sorted(document.sections, key=lambda section: -section.level):
        levels[int(places[section.start])] = section.level
    return Segmented(document.id, units, [Section(*pair) for pair in sorted(levels.items())])


def by_sentence(meeting: Segmented) -> Segmented:
    """A meeting as a transcript shows it: turns are paragraphs, with no notes in them."""
    turns = [_SENTENCE_END.split(_NOTE.sub("", turn).strip()) for turn in meeting.units]
    firsts = np.cumsum([0, *map(len, turns)]).tolist()
    sections = [replace(section, start=firsts[section.start]) for section in meeting.sections]
    return Segmented(meeting.id, [each for turn in turns for each in turn], sections, firsts[:-1])


def _one_section(document: Segmented, rng: np.random.Generator) -> Segmented:
    """One that has sub-sections, if any has, with those raised a level."""
    tops = [n for n, section in enumerate(document.sections) if section.level <= 1]
    divided = [(a, b) for a, b in pairwise([*tops, len(document.sections)]) if b - a > 2]
    if not divided:
        return document
    first, last = divided[rng.integers(len(divided))]
    part = document.window(document.spans[first][0], document.spans[last - 1][1])
    return replace(part, sections=[replace(s, level=max(s.level - 1, 1)) for s in part.sections])


def cropped(document: Segmented, units: int, rng: np.random.Generator) -> Segmented:
    spare = len(document.units) - units
    if spare <= 0:
        return document
    first = int(np.clip(rng.integers(-units // 4, spare + units // 4 + 1), 0, spare))
    return document.window(first, first + units)


def as_shown(document: Segmented, rng: np.random.Generator) -> Segmented:
    """Mostly without paragraph breaks; else with all, or with only some and so with long ones."""
    choice = rng.random()
    share = 0.0 if choice < 0.75 else rng.uniform(0.02, 0.5) if choice < 0.8 else 1.0
    kept = [at for at in document.paragraphs[1:] if rng.random() < share] if share else []
    return Segmented(document.id, document.units, [], [0, *kept] if kept else [])
