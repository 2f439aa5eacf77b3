"""What one turn shows by itself.

The word classes hold only English function words and chat formulas, so that they carry over from
STAC's board game to any chat.
"""

import re
from typing import NamedTuple

_CLASSES = {
    "yes": "yes yeah yep yup yea ya aye sure indeed definitely certainly true right exactly",
    "okay": "ok okay k kk okey alright fine deal done agreed fair",
    "no": "no nope nah not none never nothing neither nor dont cant wont didnt havent doesnt isnt",
    "sorry": "sorry sry soz afraid fraid alas sadly unfortunately apologies",
    "thanks": "thanks thank thx ty cheers ta",
    "praise": "good great nice cool perfect excellent awesome lovely brilliant wow yay congrats",
    "oh": "oh ah ahh aha ooh oo oops damn argh ugh ouch hm hmm um er well",
    "laugh": "lol haha hah ha heh hehe lmao xd",
    "greeting": "hi hello hey bye morning welcome",
    "i": "i im ive ill id me my mine",
    "you": "you u your ur youre youve yours",
    "we": "we us our lets",
    "they": "he she they him her his them their hes shes",
    "it": "it its that thats this those these there",
    "anyone": "anyone anybody someone somebody everyone any1 guys nobody",
    "any": "any some anything something",
    "wh": "what whats who whos where when why how which",
    "auxiliary": "do does did is are was were am has",
    "modal": "can could will would shall should may might must",
    "want": "want wants wanna need needs like looking interested please",
    "have": "have got had get",
    "give": "give offer take",
    "for": "for",
    "and": "and also plus",
    "or": "or either instead",
    "but": "but though although however anyway actually still",
    "because": "because cos cause coz since as",
    "so": "so then now",
    "if": "if unless",
    "too": "too same again else",
    "just": "just only maybe",
    "think": "think know mean meant guess see",
    "number": "one two three four five",
}
_CLASS = {word: kind for kind, words in enumerate(_CLASSES.values(), 1) for word in words.split()}
_INDEX = {word: index for index, word in enumerate(_CLASS, 1)}
_GRAMMAR = frozenset("a an the to of in on at be with all from up out".split())  # noqa: SIM905
_OPENS_QUESTION = frozenset(
    word for name in ("anyone", "wh", "auxiliary", "modal") for word in _CLASSES[name].split()
)

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\b\d+\b")
_STRETCHED = re.compile(r"(.)\1\1+")
_EMOTICON = re.compile(
    r"[:;=]['-]?[()DPpOo/|\]\[](?![\w/])|\^_?\^|<3|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_ENDINGS = ("?", "!", "..", ".", ",")
_TOKEN = re.compile(r"\w+|[^\w\s]+")
# Training units are single clauses. A long turn is known by how it opens and how it closes.
_END_TOKENS = 10
_END_CHARACTERS = 200

MOST_TOKENS = 2 * _END_TOKENS + 3


class Cues(NamedTuple):
    codes: list[int]  # of its first word, and of the classes of the first, second and last
    values: list[float]
    tokens: list[str]
    asks: bool
    words: frozenset[str]
    content: frozenset[str]  # the words in no class


def cues(text: str) -> Cues:
    if len(text) > 2 * _END_CHARACTERS:
        text = f"{text[:_END_CHARACTERS]} {text[-_END_CHARACTERS:]}"
    text = text.replace("'", "").replace("’", "")
    bare, emoticons = _EMOTICON.subn(" ", text)
    words = _ends(_WORD.findall(_NUMBER.sub("one", _STRETCHED.sub(r"\1", bare.lower()))))
    tokens = _ends(_TOKEN.findall(text.lower())) or [""]
    first, second, last = [*words, "", ""][:2] + (words[-1:] or [""])
    classes = set(map(_CLASS.get, words))
    content = frozenset(word for word in words if word not in _CLASS and word not in _GRAMMAR)
    asks = "?" in bare or (first in _OPENS_QUESTION and len(words) > 2)
    codes = [_INDEX.get(first, 0), *(_CLASS.get(word, 0) for word in (first, second, last))]
    values: list[float] = [
        asks,
        len(words),
        len(content),
        emoticons > 0,
        text[:1].isupper(),
        text.startswith("*") or text.endswith("*"),
        *map(bare.rstrip().endswith, _ENDINGS),
        *(kind in classes for kind in range(1, len(_CLASSES) + 1)),
    ]
    marked = [f"<{tokens[0]}", f"{tokens[-1]}>", f"class {codes[1]}", *dict.fromkeys(tokens)]
    return Cues(codes, values, marked, asks, frozenset(words), content)


def _ends(tokens: list[str]) -> list[str]:
    return tokens[:_END_TOKENS] + tokens[_END_TOKENS:][-_END_TOKENS:]


def nicknames(speaker: str) -> frozenset[str]:
    """What others may call a speaker: the start of any part of the name."""
    parts = re.findall(r"[^\W\d_]+", speaker.lower())
    starts = {part[:end] for part in parts for end in range(2, len(part) + 1)}
    return frozenset({*starts, speaker.lower()} - _CLASS.keys() - _GRAMMAR)
