"""Names in the Chinese Union Version, joined to the senses of the UBS Hebrew dictionary."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from topicloom.corpora.linking.corpus import LinkingCorpus
from topicloom.documents import SPLITS, Split
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span

Verse = tuple[str, int, int]  # book, chapter, number
Marked = tuple[str, list[tuple[int, int]]]  # a verse's text, and where its names stand

_MIN_MATCHED = 0.4  # of a chapter's known names; below it, the verses are numbered differently
_SHIFTS = (-2, -1, 1, 2)
_REFERENCE = re.compile(r"\[(\w{3}) (\d+):(\d+)\]\(")
_HEADING = re.compile(r"\\(id|h|toc\d|mt\d|ms\d|s\d|r|sp|d)\b")
# The dictionary gives no types. The first of these that a definition's opening words match counts.
_TYPES = {
    "Organization": "支派|民族|族群|部落|宗族|家族|居民|后代|后裔",
    "Person": "男性|女性|男子|女子",
    "Location": "城|地|山|河|国|村|谷|泉|井|溪|海|岛|旷野|平原|门",
}


def read(root: Path) -> LinkingCorpus:
    entities, cited = _dictionary(root)
    named = defaultdict(list)
    for entity in entities:
        for name in {entity.name, *entity.aliases}:
            named[name].append(entity.id)

    def senses(name: str, verse: Verse) -> list[str]:
        return [entity for entity in named.get(name, []) if verse in cited[entity]]

    splits: dict[Split, list[Passage]] = {split: [] for split in SPLITS}
    for (book, chapter), verses in _chapters(root):
        known = [
            (text[start:end], number)
            for number, (text, spans) in verses.items()
            for start, end in spans
            if text[start:end] in named
        ]
        matched = {
            shift: sum(bool(senses(name, (book, chapter, at + shift))) for name, at in known)
            for shift in (0, *_SHIFTS)
        }
        if matched[0] < max(*matched.values(), _MIN_MATCHED * len(known)):
            continue
        for number, (text, spans) in verses.items():
            labelled = tuple(
                Span(start, end, True, found[0])
                for start, end in spans
                if len(found := senses(text[start:end], (book, chapter, number))) == 1
            )
            if labelled:
                passage = Passage(f"{book}.{chapter}.{number}", text, labelled)
                splits[_split(book, chapter)].append(passage)
    return LinkingCorpus([*enumerate(entities, 1)], {**splits})


def _split(book: str, chapter: int) -> Split:
    digest = hashlib.md5(f"{book} {chapter}".encode(), usedforsecurity=False)
    bucket = int(digest.hexdigest(), 16) % 10
    return "train" if bucket < 7 else "dev" if bucket == 7 else "test"


def _dictionary(root: Path) -> tuple[list[Entity], dict[str, set[Verse]]]:
    """An entity for each sense of a name, and the verses that it cites."""
    entities: dict[tuple[str, str], Entity] = {}
    cited: dict[str, set[Verse]] = defaultdict(set)
    for path in sorted(root.glob("zhs/md/*.content.md")):
        for entry in re.split(r"^## ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            for identifier, names, definition, verses in _senses(entry):
                entity = Entity(identifier, names[0], (*names[1:],), _type(definition), definition)
                cited[entities.setdefault((names[0], definition), entity).id] |= verses
    return list(entities.values()), cited


def _senses(entry: str) -> Iterator[tuple[str, list[str], str, set[Verse]]]:
    paragraphs = [" ".join(paragraph.split()) for paragraph in entry.split("\n\n")]
    number = paragraphs[0].rpartition("(id: ")[2][:6]
    is_name, count = False, 0
    for position, paragraph in enumerate(paragraphs):
        if re.match(r"[a-z]+\b", paragraph) and "＝" not in paragraph:  # a part of speech
            is_name = paragraph.startswith("name")
        glosses, _, definition = paragraph.partition("＝")
        count += bool(definition)
        if not definition or not (is_name or "《思》" in glosses):
            continue
        plain = re.sub(r"（.*?）|[\s\\]", "", glosses)
        names = [name for name in dict.fromkeys(re.split(r"《.*?》|[，,；;、]", plain)) if name]
        references = _REFERENCE.findall(" ".join(paragraphs[position + 1 : position + 2]))
        if names and references:
            verses = {(book, int(chapter), int(verse)) for book, chapter, verse in references}
            definition = re.sub(r"\[(.*?)\]\(.*?\)|\\", r"\1", definition).strip()
            yield f"H{number}.{count}", names, definition, verses


def _type(definition: str) -> str:
    opening = re.split("[；◄►]", definition)[0]
    return next((kind for kind, words in _TYPES.items() if re.search(words, opening)), "Other")


def _chapters(root: Path) -> Iterator[tuple[tuple[str, int], dict[int, Marked]]]:
    for path in sorted(root.glob("cmn-cu89s_usfm/*.usfm")):
        lines = path.read_text("utf-8-sig").splitlines()
        book = lines[0].split()[1]
        body = " ".join(line for line in lines if not _HEADING.match(line))
        chapters = re.split(r"\\c (\d+)", re.sub(r"\\f .*?\\f\*", "", body))
        for chapter, content in zip(chapters[1::2], chapters[2::2], strict=True):
            verses = re.split(r"\\v (\d+)\S*", content)
            marked = dict(zip(map(int, verses[1::2]), map(_marked, verses[2::2]), strict=True))
            yield (book, int(chapter)), marked


def _marked(usfm: str) -> Marked:
    text, spans = "", []
    for position, piece in enumerate(re.split(r"\\\+?pn (.*?)\\\+?pn\*", usfm)):
        plain = re.sub(r"\\\+?[a-z]+\d?\*?|\s", "", piece)
        if position % 2 and plain:
            spans.append((len(text), len(text) + len(plain)))
        text += plain
    return text, spans
