"""Words as numbers, found for many units at once with no loop over the text in Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

PADDING, UNKNOWN = 0, 1
STEM_LETTERS = 5
OPENING_WORDS = 3  # of a unit, which the networks read one by one
_SPACE, _SIGN, _IDEOGRAPH = 0, 1, 2  # a letter's or a digit's code is higher
_FIRST_LETTERS = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 22


@cache
def _characters() -> tuple[np.ndarray, np.ndarray]:
    """For each code point below 65,536: a one-byte code, and whether it is a capital or a digit."""
    points = np.arange(2**16, dtype=np.uint32)
    characters = points.view("U1")
    capital = np.strings.isupper(characters)
    lower = points.copy()
    lower[capital] = [ord(letter.lower()[0]) for letter in characters[capital]]
    codes = np.where(lower < 256, lower, 128 + lower % 128).astype(np.uint8)
    codes[~np.strings.isalnum(characters)] = _SIGN
    codes[0x3040:0xA000] = _IDEOGRAPH
    codes[np.strings.isspace(characters)] = _SPACE
    return codes, capital | np.strings.isdigit(characters)


def hashed(keys: np.ndarray, bits: int) -> np.ndarray:
    return ((keys * _MIX) >> np.uint64(64 - bits)).view(np.int64)


@dataclass(frozen=True, slots=True)
class Words:
    """The words, signs and Chinese characters of some units, in order."""

    text: str
    starts: np.ndarray  # in `text`
    lengths: np.ndarray  # 2 for a Chinese character that another follows
    keys: np.ndarray  # a word's first eight letters in lower case, or a character and the next
    stems: np.ndarray  # its first five, or the character alone
    named: np.ndarray  # whether it starts with a capital or a digit
    ideographs: np.ndarray
    counts: np.ndarray  # per unit

    @classmethod
    def of(cls, units: Sequence[str]) -> Words:
        text = " ".join(["", *units, " " * 8])
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        code_of, is_named = _characters()
        codes = code_of.take(points, mode="clip")
        letter, visible = codes > _IDEOGRAPH, codes > _SPACE
        joined = letter[1:] & letter[:-1]
        starts = np.flatnonzero(visible[1:] > joined) + 1
        lengths = np.flatnonzero(visible[:-1] > joined) + 1 - starts
        eights = np.ndarray(len(codes) - 7, "<u8", codes.data, strides=(1,))
        keys = eights[starts] & _FIRST_LETTERS.take(lengths, mode="clip")
        stems = keys & _FIRST_LETTERS[STEM_LETTERS]

        first_points, first_codes = points.take(starts), codes.take(starts)
        alone = np.flatnonzero(first_codes <= _IDEOGRAPH)
        keys[alone] = stems[alone] = first_points[alone] << 8  # no word's first byte is 0
        ideographs = first_codes == _IDEOGRAPH
        pairs = np.flatnonzero(ideographs)
        pairs = pairs[codes[starts[pairs] + 1] == _IDEOGRAPH]
        keys[pairs] |= points[starts[pairs] + 1].astype(np.uint64) << np.uint64(32)
        lengths[pairs] = 2

        ends = np.cumsum(np.fromiter(map(len, units), np.intp, len(units)) + 1)
        counts = np.diff(starts.searchsorted(ends), prepend=0)
        named = is_named.take(first_points, mode="clip")
        return cls(text, starts, lengths, keys, stems, named, ideographs, counts)


class Lexicon:
    """The keys that have a row in the word table. Two rows, for padding and unknown, come first."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self._slots = np.zeros(2**_SLOT_BITS, np.int32)
        # Where two keys want one slot, the commoner has it, and the other word goes by its stem.
        slots, rows = np.unique(hashed(keys, _SLOT_BITS), return_index=True)
        self._slots[slots] = rows

    def find(self, keys: np.ndarray) -> np.ndarray:
        rows = self._slots.take(hashed(keys, _SLOT_BITS))
        rows[self.keys.take(rows) != keys] = UNKNOWN
        return rows

    def rows(self, words: Words, width: int) -> np.ndarray:
        """Units x `width`: the rows of each unit's first words."""
        found = self.find(words.keys)
        unknown = np.flatnonzero(found == UNKNOWN)
        found[unknown] = self.find(words.stems[unknown])
        steps = np.arange(width)
        places = (words.counts.cumsum() - words.counts)[:, None] + steps
        return np.append(found, np.int32(PADDING)).take(places, mode="clip") * (
            steps < words.counts[:, None]
        )
