"""Rules for the mentions of those who take part: I, you, and their names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from topicloom.documents import Turn
from topicloom.summarization.coreference.mentions import Phrase
from topicloom.summarization.structures import Sentence, Word

_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "professor"}
_GREETINGS = {"hi", "hey", "hello", "dear", "thanks", "thx", "bye", "morning", "sorry", "ok", "you"}
_CROWD = {"guys", "all", "both", "two", "three", "girls", "ladies", "folks", "lot", "people"}
_EVERYONE = {"guys", "girls", "ladies", "folks", "everyone", "everybody", "all", "team"}
_OATHS = {"god", "jesus", "christ", "lord", "gosh", "jeez", "man"}
_LARGEST_NAMED_GROUP = 4


class Party(NamedTuple):
    """Some of the speakers. With none: whoever `heard` is talking to."""

    speakers: tuple[str, ...]
    heard: str = ""


def _name_parts(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())


class _Names:
    """Finds a speaker by a full name, or by a part of one that is nobody else's."""

    def __init__(self, speakers: Sequence[str]) -> None:
        self._parts = {speaker: set(_name_parts(speaker)) for speaker in speakers}
        self._bearers = defaultdict(list)
        for speaker, parts in self._parts.items():
            for part in parts:
                self._bearers[part].append(speaker)

    def bearer(self, text: str) -> str | None:
        parts = set(_name_parts(text))
        proper = {part for part in parts - _TITLES if len(part) > 1}
        if not proper:
            return None
        fitting = [s for s in self._bearers.get(min(proper), ()) if proper <= self._parts[s]]
        if len(fitting) > 1:
            fitting = [speaker for speaker in fitting if parts == self._parts[speaker]]
        return fitting[0] if len(fitting) == 1 else None

    def named_by(self, phrase: Phrase) -> str | None:
        """Not "my mom" or "the bill", though Mom and Bill are in the chat."""
        relations = {phrase.words[child].deprel for child in phrase.children}
        if phrase.pronoun or phrase.coordinated or relations & {"det", "nmod:poss"}:
            return None
        return self.bearer(" ".join(word.text for word in phrase.name_words))


def _is_called(words: Sequence[Word], first: int, last: int) -> bool:
    """Whether the name from `first` to `last` is used to address someone."""
    before = words[first - 1].text.lower() if first else ""
    after = words[last + 1] if last + 1 < len(words) else None
    if before == "@" or words[first].text.startswith("@"):
        return True
    relations = {word.deprel for word in words[first : last + 1]}
    if relations & {"conj", "appos"} and before == "," and words[words[first].head].upos == "PROPN":
        return False  # one of a list of names
    closed = after is None or after.upos in ("PUNCT", "SYM")
    if not first and after is not None and after.text == ",":
        listed = last + 2 < len(words) and words[last + 2].deprel == "conj"
        return not (listed and words[last + 2].upos == "PROPN")
    greeted = before in _GREETINGS and (closed or before in ("hi", "hey", "hello"))
    return "vocative" in relations or greeted or (before == "," and closed)


def _called(words: Sequence[Word], names: _Names, speaker: str) -> Iterator[str | None]:
    """The speakers that a sentence addresses by name; None for everyone."""
    position = 0
    for bearer, group in groupby(words, key=lambda word: names.bearer(word.text)):
        run = list(group)
        if bearer is None:
            for place, word in enumerate(run, position):
                if word.text.lower() in _EVERYONE and _is_called(words, place, place):
                    yield None
        elif (
            bearer != speaker
            and run[0].upos not in ("AUX", "VERB")  # "Hey will you come?"
            and _is_called(words, position, position + len(run) - 1)
        ):
            yield bearer
        position += len(run)


def _everyone_but(speaker: str, speakers: Sequence[str]) -> Party:
    if not 2 <= len(speakers) <= _LARGEST_NAMED_GROUP + 1:
        return Party((), speaker)
    return Party(tuple(other for other in speakers if other != speaker))


def _speakers(turns: Sequence[Turn]) -> list[str]:
    return list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))


def find_addressees(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Party]:
    """For each sentence: who was last called by name in the turn. Or else, a question is put to
    whoever speaks next, and anything else answers whoever spoke last."""
    speakers = _speakers(turns)
    names = _Names(speakers)
    spoken = (sentence for sentence in sentences if turns[sentence.turn].speaker)
    runs = [(who, list(run)) for who, run in groupby(spoken, key=lambda s: turns[s.turn].speaker)]
    found = []
    for number, (speaker, run) in enumerate(runs):
        around = [runs[other][0] for other in (number - 1, number + 1) if 0 <= other < len(runs)]
        party = None
        for sentence in run:
            called = list(dict.fromkeys(_called(sentence.words, names, speaker)))
            if named := tuple(filter(None, called)):
                party = Party(named)
            elif called:
                party = _everyone_but(speaker, speakers)
            asks = any("?" in word.text for word in sentence.words if word.upos == "PUNCT")
            neighbour = Party((around[-1 if asks else 0],)) if around else Party((), speaker)
            found.append(party or neighbour)
    parties = iter(found)
    return [next(parties) if turns[s.turn].speaker else Party(()) for s in sentences]


def _is_plural(you: Phrase) -> bool:
    around = [word.text.lower() for word in you.words[max(you.head - 2, 0) : you.head]]
    after = [word.text.lower() for word in you.words[you.head + 1 : you.head + 2]]
    return (
        you.word.text.lower() in ("yourselves", "yall", "y'all")
        or (around[1:] == ["of"] and around[0] in {*_CROWD, "any", "one", "each", "some"})
        or (bool(_CROWD.intersection(after)) and not _opens_phrase(you.words, you.head + 1))
    )


def _opens_phrase(words: Sequence[Word], position: int) -> bool:
    """As in "I gave you two tickets" and "are you all right"."""
    head = words[position].head
    return (
        head > position
        and words[position].deprel in ("nummod", "det", "det:predet", "advmod")
        and (words[head].upos == "NOUN" or words[head].text.lower() == "right")
    )


def _is_filler(you: Phrase) -> bool:
    verb = you.words[you.word.head]
    follows = you.word.head == you.head + 1 and verb.text.lower() == "know"
    return follows and verb.deprel in ("parataxis", "discourse")


def _is_vocative_name(phrase: Phrase) -> bool:
    word = phrase.word
    is_name = word.upos == "PROPN" and word.text.lower() not in _EVERYONE | _OATHS
    return is_name and word.deprel == "vocative"


def find_parties(
    turns: Sequence[Turn], sentences: Sequence[Sentence], phrases: Sequence[Phrase]
) -> dict[Phrase, Party]:
    """The phrases that refer to participants. A quoted I or you is someone else's."""
    speakers = _speakers(turns)
    names = _Names(speakers)
    addressees = find_addressees(turns, sentences)
    parties = {}
    for phrase in phrases:
        addressee = addressees[phrase.sentence]
        if bearer := names.named_by(phrase):
            parties[phrase] = Party((bearer,))
        elif phrase.quoted:
            continue
        elif phrase.pronoun == "i":
            parties[phrase] = Party((phrase.speaker,))
        elif phrase.pronoun == "you" and not _is_filler(phrase):
            if phrase.speaker and _is_plural(phrase) and len(addressee.speakers) < 2:
                addressee = _everyone_but(phrase.speaker, speakers)
            parties[phrase] = addressee
        elif len(speakers) == 2 and phrase.speaker and _is_vocative_name(phrase):
            parties[phrase] = addressee  # a nickname, or speakers known only by number
    return parties
