"""From a corpus's own files to a prepared corpus: shuffle, split, choose sections, label them."""

import json
import logging
import random
import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from tqdm import tqdm

from topicloom.corpora.formats.base import Inputs, Row, load_format
from topicloom.corpora.settings import CorpusSettings
from topicloom.corpora.shards import Shard
from topicloom.corpora.store import from_record, to_record, write_corpus
from topicloom.documents import OTHER, SPLITS, Segmented, Split
from topicloom.errors import UserError
from topicloom.integrity import reading
from topicloom.outputs import staged

Placed = tuple[Split, Segmented]

log = logging.getLogger(__name__)


def read_shard(
    settings: CorpusSettings, root: Path, shard: Shard, target: Path, threads: int
) -> None:
    """Parse one shard of a corpus's own files, for `prepare` to join with the others."""
    inputs = Inputs(root, settings.files, settings.language, settings.split_seed, threads, shard)
    with staged(target) as draft, draft.open("wb") as spool:
        for row in load_format(settings.format).read(inputs):
            _write_row(spool, row)


def prepare(
    settings: CorpusSettings,
    root: Path | None,
    target: Path,
    threads: int,
    shards: Sequence[Path] = (),
) -> None:
    """Write the corpus found at `root` to `target`. The result depends neither on `threads`, nor
    on whether `read_shard` has parsed it into `shards`."""
    form = load_format(settings.format)
    if root is None:
        if form.embedded is None:
            raise UserError(f"a corpus of format '{settings.format}' needs a `source` or a `path`")
        root = form.embedded()
    inputs = Inputs(root, settings.files, settings.language, settings.split_seed, threads)
    rows = form.rejoin(_in_turn(shards)) if shards and form.rejoin else form.read(inputs)
    rows = iter(tqdm(rows, f"Reading {target.name}", unit=" documents", disable=None, leave=False))
    target.parent.mkdir(parents=True, exist_ok=True)
    if not form.shuffled:
        rows = _shuffled(rows, settings.split_seed, target.parent)
    placed = _selected(_dealt(rows, settings), settings, 1 if form.keep_single else 2, root)
    if settings.units == "paragraphs":
        placed = ((split, by_paragraph(each, settings.language)) for split, each in placed)
    if settings.topics:
        placed = _labelled(placed, settings.topics, target.parent)
    write_corpus(target, placed)


def outline(document: Segmented, depth: int, lead: bool) -> Segmented:
    """The document with no boundary below heading level `depth`, with or without its lead."""
    first, deeper = document.sections[:1], document.sections[1:]
    sections = first + [section for section in deeper if section.level <= depth]
    document = replace(document, sections=sections)
    if sections and sections[0].level == 0 and not lead:
        return document.window(document.spans[0][1], len(document.units))
    return document


def by_paragraph(document: Segmented, language: str) -> Segmented:
    """The same document with its paragraphs as units."""
    if not document.paragraphs:
        raise UserError(f"{document.id}: `units: paragraphs` needs a format that marks paragraphs")
    starts = sorted({*document.paragraphs, *document.starts})
    space = "" if language in ("zh", "ja") else " "

    def holding(positions: list[int]) -> list[int]:
        return sorted({bisect_right(starts, position) - 1 for position in positions})

    return Segmented(
        document.id,
        [space.join(document.units[a:b]) for a, b in pairwise([*starts, len(document.units)])],
        [replace(each, start=bisect_right(starts, each.start) - 1) for each in document.sections],
        holding(starts),
        holding(document.linked),
        holding(document.bold),
    )


def normalise_heading(title: str) -> str:
    """Lower-case words, without numbers or punctuation: '2. Life & Work' is 'life and work'."""
    return " ".join(re.findall(r"\b[^\W\d_]+\b", title.lower().replace("&", " and ")))


def _dealt(rows: Iterable[Row], settings: CorpusSettings) -> Iterator[Placed]:
    """Deal shuffled documents to the splits like cards, so that any prefix has the right shares.

    Dealing comes before any is dropped: a document's split is the same whatever the depth,
    lead and limits.
    """
    shares = _shares(settings)
    dealt: Counter[Split] = Counter()
    for own, document in rows:
        if shares:
            # Each split gets one before any gets two, which serves tiny corpora.
            split = min(shares, key=lambda name: dealt[name] / shares[name])
            dealt[split] += 1
            yield split, document
        else:
            yield own or "test", document


def _shares(settings: CorpusSettings) -> dict[Split, float]:
    shares = zip(SPLITS, settings.split or (0, 0, 0), strict=True)
    return {split: share for split, share in shares if share}


def _selected(
    placed: Iterable[Placed], settings: CorpusSettings, min_sections: int, root: Path
) -> Iterator[Placed]:
    limits, wanted = settings.max_documents, list(_shares(settings))
    kept: Counter[Split] = Counter()
    dropped = 0

    def full(split: Split) -> bool:
        return kept[split] == limits.get(split)

    for split, whole in placed:
        if full(split):
            continue
        document = outline(whole, settings.depth, settings.lead)
        if len(document.sections) < min_sections:
            dropped += 1
            continue
        kept[split] += 1
        yield split, document
        if all(map(full, wanted or SPLITS)):
            break
    log.info("kept %s; dropped %d with fewer than %d sections", dict(kept), dropped, min_sections)
    if not kept or not all(kept[split] for split in wanted):
        raise UserError(
            f"{root}: too few documents in format '{settings.format}' to fill every split: "
            f"{kept.total()} usable, and {dropped} with fewer than {min_sections} sections"
        )


def _labelled(placed: Iterable[Placed], topics: int, scratch: Path) -> Iterator[Placed]:
    """Label sections with the commonest headings of the training split. Own labels stay."""
    counts: Counter[str] = Counter()
    with TemporaryFile(dir=scratch) as spool:
        for split, document in placed:
            _write_row(spool, (split, document))
            if split == "train":
                counts.update(normalise_heading(section.title) for section in document.sections)
        del counts[""], counts[OTHER]
        commonest = sorted(counts, key=lambda heading: (-counts[heading], heading))[:topics]
        classes = {heading: heading for heading in commonest}
        spool.seek(0)
        for line in spool:
            split, document = _read_row(line)
            sections = [
                replace(each, label=each.label or classes.get(normalise_heading(each.title), OTHER))
                for each in document.sections
            ]
            yield split, replace(document, sections=sections)


def _shuffled(rows: Iterable[Row], seed: int, scratch: Path) -> Iterator[Row]:
    """Shuffle through a file, holding eight bytes a document in memory."""
    offsets = array("q")
    with TemporaryFile(dir=scratch) as spool:
        for row in rows:
            offsets.append(spool.tell())
            _write_row(spool, row)
        random.Random(seed).shuffle(offsets)
        for offset in offsets:
            spool.seek(offset)
            yield _read_row(spool.readline())


def _in_turn(shards: Sequence[Path]) -> Iterator[Row]:
    def rows(shard: Path) -> Iterator[Row]:
        with reading(shard), shard.open("rb") as spool:
            yield from map(_read_row, spool)

    return filter(None, chain.from_iterable(zip_longest(*map(rows, shards))))


def _write_row(spool: IO[bytes], row: Row) -> None:
    spool.write(json.dumps([row[0], to_record(row[1])]).encode() + b"\n")


def _read_row(line: bytes) -> Placed:
    split, record = json.loads(line)
    return split, from_record(record)
