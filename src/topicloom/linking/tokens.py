"""Tokens that ignore case, width and Traditional against Simplified, and keep their offsets."""

import unicodedata
from dataclasses import dataclass

import regex

from topicloom.chinese import simplified

# Scripts written without spaces have a token for each character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"{_LETTER}(?:\p{{Cf}}*[{_LETTER}\p{{M}}])*|[^\s\p{{Cf}}\p{{Cc}}]\p{{M}}*", regex.VERSION1
)
_VARIANTS = {
    **dict.fromkeys("・‧•∙⋅･", "·"),
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    "著": "着",
    "İ": "i",
}


class _Folding(dict[int, str]):
    """A table for str.translate, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if regex.match(r"[\p{Cf}\p{Cs}\p{Variation_Selector}]", character):
            folded = ""
        elif is_chinese(
            folded := unicodedata.normalize("NFKD", _VARIANTS.get(character, character))
        ):
            folded = simplified(folded)
        folded = folded.casefold()
        self[code] = folded if folded == character else folded.translate(self)
        return self[code]


_FOLDING = _Folding()


def is_chinese(token: str) -> bool:
    return "\u3400" <= token < "\ua000" or "\U00020000" <= token < "\U00032400"


@dataclass(frozen=True, slots=True)
class Tokens:
    words: list[str]  # folded
    starts: list[int]  # in the original text
    ends: list[int]


def tokenize(text: str) -> Tokens:
    found = list(_TOKEN.finditer(text))
    words = [token[0].translate(_FOLDING) for token in found]
    return Tokens(words, [token.start() for token in found], [token.end() for token in found])


def name_key(name: str) -> str:
    """What all spellings of a name share: its folded tokens, joined by spaces."""
    return " ".join(_TOKEN.findall(name)).translate(_FOLDING)
