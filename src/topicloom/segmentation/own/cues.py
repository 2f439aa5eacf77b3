"""Evidence that needs no vocabulary, so that it holds in any language and any field.

Most of it is about lexical chains: how far back and ahead each unit's words come again, and how
many such links pass over the gap before it.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from topicloom.documents import Segmented
from topicloom.segmentation.own.words import Words, hashed

_KINDS = 3  # words of 4 to 6 letters; longer ones and Chinese pairs; names and numbers
# The span of a link, in units: 0, 1, 2, up to 4, 8, 16 or 32, more, and no link at all.
_SPANS = np.searchsorted([0, 1, 2, 4, 8, 16, 32], np.arange(34))
_UNLINKED = 8
_CHAINS = _KINDS * (_UNLINKED + 1)
_FAR = 256  # units from a document's edge, beyond which all places are alike
_PLACE_BITS = 28
CUES = 3 * _CHAINS + 5


def read_units(documents: Sequence[Segmented]) -> tuple[Words, dict[str, np.ndarray]]:
    """The documents' units end to end: their words, and the inputs that both tiers take."""
    words = Words.of(list(chain.from_iterable(document.units for document in documents)))
    sizes = np.array([len(document.units) for document in documents])
    firsts = sizes.cumsum() - sizes
    first = np.repeat(firsts, sizes)
    before = np.arange(len(first)) - first
    after = np.repeat(sizes, sizes) - 1 - before

    cues = np.zeros((len(first), CUES), np.float32)
    back, ahead = _links(words, first)
    cues[:, :_CHAINS], cues[:, _CHAINS : 2 * _CHAINS] = back, ahead
    ahead -= back
    ahead[:, _UNLINKED :: _UNLINKED + 1] = 0
    cues[1:, 2 * _CHAINS : 3 * _CHAINS] = ahead.cumsum(0)[:-1]
    np.sqrt(cues, out=cues)
    cues[:, -5:-2] = np.log1p(np.minimum([words.counts, before, after], _FAR)).T - 3
    for document, start, size in zip(documents, firsts.tolist(), sizes.tolist(), strict=True):
        if document.paragraphs:
            cues[start : start + size, -2] = 1
            cues[start:, -1][document.paragraphs] = 2
    return words, {"cues": cues, "before": before, "after": after}


def _links(words: Words, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Units x chains: a unit's words by kind and by the span to their last use, and their next."""
    telling = np.flatnonzero(
        (words.lengths > 3) | ((words.lengths > 1) & (words.named | words.ideographs))
    )
    ideographs = words.ideographs.take(telling)
    kinds = np.where(words.named.take(telling), 2, (words.lengths.take(telling) > 6) | ideographs)
    stems = np.where(ideographs, words.keys.take(telling), words.stems.take(telling))
    units = np.repeat(np.arange(len(first)), words.counts).take(telling)

    # One sort of packed numbers puts the uses of each stem side by side, in the text's order.
    packed = hashed(stems, 63 - _PLACE_BITS) << _PLACE_BITS | np.arange(len(stems))
    packed.sort()
    order, stems = packed & (2**_PLACE_BITS - 1), packed >> _PLACE_BITS
    units, kinds = units.take(order), kinds.take(order) * (_UNLINKED + 1)
    linked = (stems[1:] == stems[:-1]) & (units[:-1] >= first.take(units[1:]))
    spans = np.full(len(units) + 1, _UNLINKED)
    spans[1:-1] = np.where(linked, _SPANS.take(np.diff(units), mode="clip"), _UNLINKED)
    # A link has one kind at both of its ends, so that it closes the count that it opened.
    closing = np.concatenate([kinds[:1], np.where(linked, kinds[:-1], kinds[1:])])

    def counted(columns: np.ndarray) -> np.ndarray:
        cells = np.bincount(units * _CHAINS + columns, minlength=len(first) * _CHAINS)
        return cells.reshape(-1, _CHAINS)

    return counted(closing + spans[:-1]), counted(kinds + spans[1:])
