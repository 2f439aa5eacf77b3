"""Finds the dialogues that repeat a test dialogue, perhaps with other names or small edits.

Most are too short for the sampled fingerprints that find overlap between documents.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from topicloom.documents import Dialogue

_PHRASE_WORDS = 4
_MIN_SHARED = 8  # fewer phrases are shared by chance
_SHARE = 0.4  # of the shorter dialogue's phrases


def without_repeats(dialogues: Iterable[Dialogue], tests: Iterable[Dialogue]) -> list[Dialogue]:
    wordings = list(map(_words, tests))
    sizes, owners = [], defaultdict(list)
    for position, phrases in enumerate(map(_phrases, wordings)):
        sizes.append(len(phrases))
        for phrase in phrases:
            owners[phrase].append(position)
    exact = set(wordings)

    def repeats(words: tuple[str, ...]) -> bool:
        phrases = _phrases(words)
        shared = Counter(test for phrase in phrases for test in owners.get(phrase, ()))
        return words in exact or any(
            count >= max(_MIN_SHARED, _SHARE * min(len(phrases), sizes[test]))
            for test, count in shared.items()
        )

    return [dialogue for dialogue in dialogues if not repeats(_words(dialogue))]


def _words(dialogue: Dialogue) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", " ".join(turn.text for turn in dialogue.turns).casefold()))


def _phrases(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False))
