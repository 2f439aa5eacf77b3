"""Groups of phrases that refer to one thing. The rules seed them, and a model joins them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from topicloom.documents import Turn
from topicloom.summarization.coreference.mentions import Phrase
from topicloom.summarization.coreference.participants import Party
from topicloom.summarization.structures import Chain

_THIRD_PERSON = {"he", "she", "it", "they"}
_CLASHES = ({"he", "she"}, {"he", "it"}, {"she", "it"})
_LONGEST_NAME = 8  # words


@dataclass(eq=False)
class Entity:
    party: Party | None
    phrases: list[Phrase] = field(default_factory=list)
    pronouns: set[str] = field(default_factory=set)


def _may_be(party: Party, entity: Entity, speakers: set[str]) -> bool:
    """People are not "it". They don't call themselves "he", nor the only other one who talks."""
    if len(party.speakers) == 1 and entity.pronouns & {"it", "this", "these", "we"}:
        return False
    return not any(
        phrase.pronoun in _THIRD_PERSON
        and (phrase.speaker in party.speakers or (bool(phrase.speaker) and len(speakers) == 2))
        for phrase in entity.phrases
    )


class Entities:
    def __init__(
        self, turns: Sequence[Turn], phrases: Sequence[Phrase], parties: Mapping[Phrase, Party]
    ) -> None:
        self.parties = parties
        self._speakers = {turn.speaker for turn in turns} - {""}
        self._turns = turns
        self._entities: dict[Phrase, Entity] = {}
        self._participants = {
            (phrase.turn, phrase.word.start): _party_name(party)
            for phrase, party in parties.items()
            if phrase.pronoun
        }
        seeded: dict[Party, Entity] = {}
        for phrase in phrases:
            party = parties.get(phrase)
            entity = seeded.setdefault(party, Entity(party)) if party else Entity(None)
            entity.phrases.append(phrase)
            entity.pronouns.add(phrase.pronoun)
            self._entities[phrase] = entity

    def of(self, phrase: Phrase) -> Entity:
        return self._entities[phrase]

    def join(self, kept: Entity, other: Entity) -> bool:
        """Make them one, unless they cannot be. Says whether they now are."""
        if kept is other:
            return True
        if other.party:
            kept, other = other, kept
        pronouns = kept.pronouns | other.pronouns
        if other.party or any(clash <= pronouns for clash in _CLASHES):
            return False
        if kept.party and not _may_be(kept.party, other, self._speakers):
            return False
        kept.phrases += other.phrases
        kept.pronouns = pronouns
        self._entities.update(dict.fromkeys(other.phrases, kept))
        return True

    def chains(self) -> list[Chain]:
        """In order of first mention. Only a participant's chain may have a single one."""
        members: dict[Entity, list[Phrase]] = {}
        for phrase, entity in self._entities.items():
            members.setdefault(entity, []).append(phrase)
        return [
            Chain(
                _party_name(entity.party) or self._name(phrases),
                [phrase.mention(self._turns) for phrase in phrases],
            )
            for entity, phrases in members.items()
            if len(phrases) > 1 or _party_name(entity.party)
        ]

    def _name(self, phrases: Sequence[Phrase]) -> str:
        """The first name, or else noun phrase, cut short. "My sister" becomes "Ann's sister"."""
        phrase = min(phrases, key=lambda p: (bool(p.pronoun), p.word.upos != "PROPN"))
        words, last = phrase.words, _end_of_name(phrase)
        text, start, name = self._turns[phrase.turn].text, words[phrase.first].start, ""
        for word in words[phrase.first : last + 1]:
            if owner := self._participants.get((phrase.turn, word.start)):
                name += text[start : word.start] + owner + "'s" * (word.deprel == "nmod:poss")
                start = word.end
        return name + text[start : words[last].end]


def _end_of_name(phrase: Phrase) -> int:
    """Its last word, without a clause, an apposition, a long tail or a possessive's ending."""
    words, last = phrase.words, phrase.last
    if not phrase.coordinated:
        tail = {words[position].deprel for position in range(phrase.head + 1, last + 1)}
        if tail & {"acl", "acl:relcl", "appos"} or last - phrase.first >= _LONGEST_NAME:
            last = max(
                p
                for p in (phrase.head, *phrase.children)
                if p == phrase.head or words[p].deprel == "flat"
            )
    return last - (words[last].xpos == "POS" and last > phrase.head)


def _party_name(party: Party | None) -> str:
    *others, last = party.speakers if party and party.speakers else [""]
    return f"{', '.join(others)} and {last}" if others else last
