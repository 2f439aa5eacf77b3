"""Coreference chains for a parsed dialogue."""

from collections.abc import Sequence

from topicloom.documents import Turn
from topicloom.summarization.coreference.entities import Entities
from topicloom.summarization.coreference.mentions import find_phrases
from topicloom.summarization.coreference.official import OfficialLinker
from topicloom.summarization.coreference.participants import find_parties
from topicloom.summarization.coreference.ranker import Ranker
from topicloom.summarization.coreference.settings import CoreferenceSettings
from topicloom.summarization.parsing.folders import ranker_file
from topicloom.summarization.structures import Chain, Sentence

_DEFAULTS = CoreferenceSettings()


class Resolver:
    def __init__(self, settings: CoreferenceSettings = _DEFAULTS) -> None:
        file = ranker_file(settings.ranker)
        self._linker = OfficialLinker() if settings.method == "stanza" else Ranker.load(file)

    def resolve(self, turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Chain]:
        phrases = find_phrases(turns, sentences)
        entities = Entities(turns, phrases, find_parties(turns, sentences, phrases))
        self._linker.link(phrases, entities)
        return entities.chains()
