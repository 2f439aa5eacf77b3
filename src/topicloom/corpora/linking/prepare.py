"""From a corpus as it is published to the folder that every linking job reads."""

import hashlib
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path

from topicloom.corpora.linking import bible_names, english
from topicloom.corpora.linking.store import LinkingCorpus, entities_in
from topicloom.documents import SPLITS
from topicloom.errors import UserError
from topicloom.readers.mentions import Passage, Span, passages_in


def read_folder(root: Path) -> LinkingCorpus:
    """kb.*, train.*, dev.* and test.* in any form that `topicloom train linker` reads.

    CCKS2020's test set has no labels. Its dev set is then the test set, as in the paper, and
    the last tenth of its training set is the dev set.
    """

    def find(*patterns: str) -> Path | None:
        return next((path for name in patterns for path in sorted(root.rglob(name))), None)

    if not (kb := find("kb.*", "kb_data")):
        raise UserError(f"{root}: there is no knowledge base here, such as kb.json or kb.csv")
    paths = {split: find(f"{split}.json*") for split in SPLITS}
    train, dev, test = (_labelled(passages_in(path)) if path else [] for path in paths.values())
    if not test:
        dev, test = [], dev
    if not test:
        raise UserError(f"{root}: there is no dev.json or test.json with labelled mentions here")
    if not dev:
        cut = len(train) * 9 // 10
        train, dev = train[:cut], train[cut:]
    return LinkingCorpus(entities_in(kb), {"train": train, "dev": dev, "test": test})


_READERS = {
    "bible_names": bible_names.read,
    "nil_el": english.read_nil_el,
    "english_el": english.read_english_el,
    "folder": read_folder,
}


def prepare(form: str, root: Path | None, hide: float, target: Path) -> None:
    """Write the corpus to `target`. With no `root`, it is the sample in the package."""
    if root is None:
        with as_file(files(__package__) / "sample") as sample:
            corpus = read_folder(sample)
    else:
        corpus = _READERS[form](root)
    tested = {passage.text for passage in corpus.splits["test"]}
    splits = {
        split: [passage for passage in passages if split == "test" or passage.text not in tested]
        for split, passages in corpus.splits.items()
    }
    hide_entities(LinkingCorpus(corpus.entities, splits), hide).save(target)


def hide_entities(corpus: LinkingCorpus, share: float) -> LinkingCorpus:
    """Leave out a fixed random share of the entities. Their mentions become NIL."""
    hidden = {
        entity.id
        for entity in corpus.entities
        if int.from_bytes(hashlib.sha256(entity.id.encode()).digest()[:4]) < share * 2**32
    }

    def without(span: Span) -> Span:
        kept = span.candidates and tuple(e for e in span.candidates if e not in hidden)
        return replace(span, gold=None if span.gold in hidden else span.gold, candidates=kept)

    splits = {
        split: [replace(one, spans=tuple(map(without, one.spans or ()))) for one in passages]
        for split, passages in corpus.splits.items()
    }
    return LinkingCorpus([entity for entity in corpus.entities if entity.id not in hidden], splits)


def _labelled(passages: list[Passage]) -> list[Passage]:
    kept = (replace(p, spans=tuple(s for s in p.spans or () if s.labelled)) for p in passages)
    return [passage for passage in kept if passage.spans]
