"""Keeping speakers' names right. Some need stand-ins: T5 has no Ł, and no Chinese."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, count
from typing import Any

from topicloom.documents import Turn
from topicloom.readers.text import encodable

_COMMON = "Alex Sam Jordan Taylor Morgan Casey Robin Jamie Charlie Kim Lee Pat Chris Dana Drew"
_CAPITALISED = re.compile(r"\b[A-Z]\w{3,}")


class StandIns:
    def __init__(self, turns: Sequence[Turn], tokenizer: Any) -> None:
        speakers = dict.fromkeys(turn.speaker for turn in turns if turn.speaker.strip())
        unknown = [
            name
            for name in speakers
            if tokenizer.unk_token_id
            in tokenizer(encodable(name), split_special_tokens=True).input_ids
        ]
        text = " ".join([*speakers, *(turn.text for turn in turns)]).lower() if unknown else ""
        offered = chain(_COMMON.split(), (f"Speaker{number}" for number in count(1)))
        unused = (name for name in offered if name.lower() not in text)
        self.names = dict(zip(unknown, unused, strict=False))
        # People call Łukasz Nowak by his first name, where no one else has it.
        firsts = Counter(name.split()[0] for name in speakers)
        short = {name.split()[0]: new for name, new in self.names.items()}
        self.called = {
            first: new for first, new in short.items() if firsts[first] == 1
        } | self.names

    def put_in(self, turns: Sequence[Turn]) -> Sequence[Turn]:
        return [
            replace(
                turn,
                speaker=self.names.get(turn.speaker, turn.speaker),
                text=self.within(turn.text),
            )
            for turn in turns
        ]

    def within(self, text: str) -> str:
        return _swapped(text, self.called)

    def take_out(self, summary: str) -> str:
        return _swapped(summary, {new: name for name, new in self.names.items()})


def respelt(summary: str, turns: Sequence[Turn]) -> str:
    """The search may not repeat three tokens, so a long name comes out wrong the second time."""
    names = {word for turn in turns for word in _CAPITALISED.findall(turn.speaker)}
    known = names | {word for turn in turns for word in _CAPITALISED.findall(turn.text)}

    def right(word: re.Match[str]) -> str:
        if word[0] in known:
            return word[0]
        line = summary[summary.rfind("\n", 0, word.start()) + 1 : word.start()]
        earlier = names.intersection(_CAPITALISED.findall(line))
        return next(iter(get_close_matches(word[0], earlier, 1, 0.8)), word[0])

    return _CAPITALISED.sub(right, summary)


def _swapped(text: str, names: Mapping[str, str]) -> str:
    if not names:
        return text
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda found: names[found[0]], text)
