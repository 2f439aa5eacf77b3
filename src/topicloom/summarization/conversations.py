"""What users bring, as a dialogue; and whether that is in English."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from topicloom.documents import Dialogue, Document, Turn
from topicloom.errors import UserError
from topicloom.readers.chats import read_chat
from topicloom.readers.files import parse
from topicloom.readers.transcripts import split_label
from topicloom.readers.units import split_units

Source = str | Document | Dialogue

_LINE = re.compile(r"\S[^\r\n]*")

_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|@)[!-~]*|<[\w ]{1,30}>")
_WORD = regex.compile(
    r"\p{Latin}[\p{Latin}\p{M}']*|(?!\p{Latin})\p{L}(?:(?!\p{Latin})[\p{L}\p{M}])*"
)
_LATIN = regex.compile(r"\p{Latin}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_STRETCHED = re.compile(r"(.)\1\1+")
# Laughter, fillers, abbreviations and the letters in emoticons are the same in every language.
_NOISE = regex.compile(r"[ah]+|h[ehi]{3,}|\P{Han}|o+k+|o+h+|xd+|lo+l|lmf?ao|omg|thx|brb|btw|idk")
_ONLY_ENGLISH = frozenset(
    """the you your and or with this that what have it it's i'm don't they she not can from about
    there would yes please thanks tomorrow today tonight""".split()  # noqa: SIM905
)
_LIKE_ENGLISH = ("en", "pcm", "zxx")  # slang is often taken for Nigerian Pidgin; zxx is no language
_PASSAGE_BYTES = 200  # enough that names and a foreign phrase don't decide
_MOST_PASSAGES = 200
# By how much another language's log-likelihood must lead. A single turn is weak evidence.
_PASSAGE_LEAD = 12
_TURN_LEAD = 40
_LANGUAGES = dict(
    ar="Arabic", de="German", es="Spanish", fr="French", hi="Hindi", it="Italian", ja="Japanese",
    ko="Korean", nl="Dutch", pl="Polish", pt="Portuguese", ru="Russian", tr="Turkish",
    wuu="Chinese", yue="Chinese", zh="Chinese",
)  # fmt: skip


def as_dialogue(source: Source) -> Dialogue:
    """The turns that `topicloom inspect` shows. A text without speakers has a turn for each unit.

    Each turn's `start` is its place in the document's text.
    """
    if isinstance(source, Dialogue):
        return source
    if isinstance(source, str):
        source = _as_document(source)
    if not isinstance(source, Document):
        raise UserError(
            f"a dialogue is a string or a document from read(), not {type(source).__name__}"
        )
    return Dialogue(source.id, source.turns or _labelled_turns(source) or _unit_turns(source))


def preamble(source: Source) -> str:
    """What stands before a chat's first speaker, and so in no turn."""
    document = _as_document(source) if isinstance(source, str) else source
    if not isinstance(document, Document) or not document.turns:
        return ""
    labels = (block.start for block in document.blocks if block.kind == "label")
    return document.text[: min(next(labels, 0), document.turns[0].start)].strip()


def characters(source: Source) -> int:
    if isinstance(source, Dialogue):
        return sum(len(turn.text) for turn in source.turns)
    return len(source if isinstance(source, str) else source.text)


def require_size(source: Source, limit: int) -> None:
    if isinstance(source, Source) and (size := characters(source)) > limit:
        raise UserError(
            f"{getattr(source, 'id', 'dialogue')}: it has {size:,} characters, and the limit is "
            f"{limit:,}. Split it."
        )


def _as_document(text: str) -> Document:
    name = "dialogue"
    text = text.removeprefix("\ufeff")
    if chat := read_chat(text, name):
        return chat
    documents = parse(text, name)
    if len(documents) != 1:
        raise UserError(f"this string holds {len(documents)} dialogues: give a list, or use read()")
    return documents[0]


def _labelled_turns(document: Document) -> list[Turn]:
    """`Name: text` lines that the readers don't dare call a chat, such as a single message."""
    if document.kind not in ("text", "sentences"):
        return []
    lines = [(line, split_label(line[0])) for line in _LINE.finditer(document.text)]
    opened = [(line, label) for line, label in lines if label]
    if not opened or 2 * len(opened) < len(lines):
        return []
    ends = [line.start() for line, _ in opened[1:]] + [len(document.text)]
    start = lines[0][0].start()
    before = document.text[start : opened[0][0].start()].rstrip()
    turns = [Turn("", before, start)] if before else []
    for (line, (speaker, rest)), end in zip(opened, ends, strict=True):
        text = document.text[line.end() - len(rest) : end].lstrip()
        if text:
            turns.append(Turn(speaker, text.rstrip(), end - len(text)))
    return turns


def _unit_turns(document: Document) -> list[Turn]:
    units = split_units(document)
    ends = [*units.cuts[1:], len(document.text)]
    return [
        Turn("", document.text[start:end].rstrip(), start)
        for start, end in zip(units.starts, ends, strict=False)
    ]


def require_english(dialogue: Dialogue, what: str) -> None:
    """Refuse a dialogue that is mostly in another language. `what` names the stage."""
    passages = list(_passages(dialogue.turns))
    sizes: Counter[str | None] = Counter()
    for passage in passages[:: len(passages) // _MOST_PASSAGES + 1]:
        sizes[_other_language(passage, _PASSAGE_LEAD)] += len(" ".join(passage).encode())
    if sizes.pop(None, 0) < sizes.total():
        language = _LANGUAGES.get(str(max(sizes, key=sizes.__getitem__)), "another language")
        raise UserError(
            f"{dialogue.id}: {what} works on English only, and this seems to be in {language}"
        )


def foreign_turns(dialogue: Dialogue) -> list[int]:
    """The turns that are clearly not in English, each judged by itself."""
    names = _names(dialogue.turns)
    return [
        number
        for number, turn in enumerate(dialogue.turns)
        if _other_language(_words(turn.text, names), _TURN_LEAD)
    ]


def _passages(turns: Sequence[Turn]) -> Iterator[list[str]]:
    names = _names(turns)
    words: list[str] = []
    size = 0
    for turn in turns:
        for word in _words(turn.text, names):
            words.append(word)
            size += len(word.encode()) + 1
            if size >= _PASSAGE_BYTES:
                yield words
                words, size = [], 0
    if words:
        yield words


def _names(turns: Sequence[Turn]) -> set[str]:
    return set(_WORD.findall(" ".join({turn.speaker.lower() for turn in turns})))


def _words(text: str, names: set[str]) -> list[str]:
    plain = _NO_LANGUAGE.sub(" ", text).lower().replace("’", "'")
    words = _WORD.findall(_STRETCHED.sub(r"\1\1", plain))
    return [word for word in words if word not in names and not _NOISE.fullmatch(word)]


def _other_language(words: Sequence[str], lead: float) -> str | None:
    from py3langid import rank

    latin = [word for word in words if _LATIN.match(word)]
    others = [word for word in words if not _LATIN.match(word)]
    count = sum(max(len(_UNSPACED.findall(word)) // 2, 1) for word in others)
    if count > len(latin):
        return str(rank(" ".join(others))[0][0])
    # A minority of words in another script are names, and would outweigh all the rest.
    if 5 * sum(word in _ONLY_ENGLISH for word in latin) >= len(latin):
        return None
    scores = dict(rank(" ".join(latin)))
    best = next(iter(scores))
    ahead = scores[best] - max(scores[code] for code in _LIKE_ENGLISH)
    return best if ahead > (lead if best in _LANGUAGES else 2 * lead) else None
