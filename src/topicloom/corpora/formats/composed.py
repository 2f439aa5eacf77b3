"""Corpora composed from a pool of passages, in which no sentence stands in two splits."""

import random
from collections import defaultdict
from collections.abc import Iterator

from topicloom.corpora.formats.base import Format, Inputs, Row
from topicloom.corpora.formats.ref import read_ref
from topicloom.documents import Section, Segmented, Split
from topicloom.errors import UserError


def compose(
    passages: list[Segmented],
    documents: dict[Split, int],
    segments: range,
    lengths: range,
    seed: int,
) -> Iterator[Row]:
    """Share the passages among the splits, then join the openings of random ones (Choi 2000)."""
    rng = random.Random(seed)
    groups = _sharing_sentences([each for each in passages if len(each.units) >= lengths.start])
    rng.shuffle(groups)
    pools: dict[Split, list[Segmented]] = {split: [] for split in documents}
    for group in groups:
        pools[min(pools, key=lambda split: len(pools[split]) / documents[split])] += group
    for split, pool in pools.items():
        if len(pool) < segments[-1]:
            raise UserError(f"too few passages to compose from: {len(pool)} for the {split} split")
        for number in range(documents[split]):
            chosen = rng.sample(pool, rng.choice(segments))
            openings = [each.window(0, rng.choice(lengths)) for each in chosen]
            yield split, _joined(f"{split}-{number}", openings)


def _sharing_sentences(passages: list[Segmented]) -> list[list[Segmented]]:
    """The passages in groups, such that no two groups have a sentence in common."""
    holders = defaultdict(list)
    for number, passage in enumerate(passages):
        for unit in passage.units:
            holders[unit].append(number)
    groups = []
    seen: set[int] = set()
    for first in range(len(passages)):
        group, waiting = [], [first]
        while waiting:
            if (number := waiting.pop()) not in seen:
                seen.add(number)
                group.append(passages[number])
                waiting += (other for unit in passages[number].units for other in holders[unit])
        if group:
            groups.append(group)
    return groups


def _joined(id: str, passages: list[Segmented]) -> Segmented:
    whole = Segmented(id, [])
    for passage in passages:
        offset = len(whole.units)
        whole.units.extend(passage.units)
        whole.sections.append(Section(offset, title=passage.sections[0].title))
        whole.paragraphs.extend(offset + position for position in passage.paragraphs)
        whole.linked.extend(offset + position for position in passage.linked)
        whole.bold.extend(offset + position for position in passage.bold)
    return whole


def _read_clean_choi(inputs: Inputs) -> Iterator[Row]:
    # Choi's segments are openings of Brown texts, so the longest of each holds all the others.
    longest: dict[str, Segmented] = {}
    for file in inputs.files():
        document = read_ref(file, inputs)
        for start, end in document.spans:
            known = longest.get(document.units[start])
            if known is None or len(known.units) < end - start:
                longest[document.units[start]] = document.window(start, end)
    documents: dict[Split, int] = {"train": 736, "dev": 92, "test": 92}
    return compose(list(longest.values()), documents, range(10, 11), range(3, 12), inputs.seed)


CHOI_CLEAN = Format(_read_clean_choi)
