"""Who did what in a parsed dialogue."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from topicloom.documents import Turn
from topicloom.summarization.coreference.participants import find_addressees
from topicloom.summarization.openie import tree
from topicloom.summarization.openie.clauses import Fact, Voices, facts
from topicloom.summarization.openie.corenlp import CoreNLP
from topicloom.summarization.openie.settings import OpenIESettings
from topicloom.summarization.openie.wording import Wording
from topicloom.summarization.structures import Chain, Sentence, Triple

_DEFAULTS = OpenIESettings()


class Extractor:
    def __init__(self, settings: OpenIESettings = _DEFAULTS) -> None:
        self._server = CoreNLP(settings.corenlp_url) if settings.backend == "corenlp" else None

    def extract(
        self, turns: Sequence[Turn], sentences: Sequence[Sentence], chains: Sequence[Chain]
    ) -> list[Triple]:
        """The triples in order, once for each turn. Pronouns in `chains` give way to names."""
        cut_off = [False, *(_runs_on(turns, *pair) for pair in pairwise(sentences))]
        trees = [
            [] if cut else tree.build(own) for own, cut in zip(sentences, cut_off, strict=False)
        ]
        found: Iterable[Iterable[Fact]]
        if self._server:
            found = self._server.facts(trees)
        else:
            found = map(facts, trees, _voices(turns, sentences), strict=True)
        wording = Wording(chains)
        triples = (
            wording.triple(sentence.turn, fact)
            for sentence, own in zip(sentences, found, strict=True)
            for fact in own
        )
        return list(dict.fromkeys(triples))


def _runs_on(turns: Sequence[Turn], before: Sentence, sentence: Sentence) -> bool:
    """The tokenizer may cut before a capital: "I doubt | Tom paid". Such a rest asserts nothing."""
    if before.turn != sentence.turn or not (before.words and sentence.words):
        return False
    last = before.words[-1]
    gap = turns[sentence.turn].text[last.end : sentence.words[0].start]
    return gap == " " and (last.upos in ("VERB", "SCONJ") or last.text.lower() == "sure")


def _voices(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Voices]:
    return [
        Voices(turns[sentence.turn].speaker, " and ".join(party.speakers))
        for sentence, party in zip(sentences, find_addressees(turns, sentences), strict=True)
    ]
