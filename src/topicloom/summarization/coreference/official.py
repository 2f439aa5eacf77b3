"""Stanza's coreference processor, in the mention ranker's place."""

from collections.abc import Sequence
from typing import Any

from stanza import Document

from topicloom.errors import UserError
from topicloom.summarization.coreference.entities import Entities
from topicloom.summarization.coreference.mentions import Phrase
from topicloom.summarization.parsing.pipelines import official_pipeline


class OfficialLinker:
    def __init__(self) -> None:
        self._pipeline = official_pipeline(
            "tokenize,coref", tokenize_pretokenized=True, coref_use_zeros=False, device="cpu"
        )

    def link(self, phrases: Sequence[Phrase], entities: Entities) -> None:
        """Each of Stanza's mentions stands for the phrase with the nearest boundaries."""
        by_sentence: dict[int, list[Phrase]] = {}
        for phrase in phrases:
            by_sentence.setdefault(phrase.sentence, []).append(phrase)
        sentences = list(by_sentence.values())
        for chain in self._chains([found[0] for found in sentences]) if phrases else []:
            matched = [
                min(held, key=lambda p: abs(p.first - m.start_word) + abs(p.last + 1 - m.end_word))
                for m in chain.mentions
                if (
                    held := [
                        p for p in sentences[m.sentence] if m.start_word <= p.head < m.end_word
                    ]
                )
            ]
            for phrase in matched[1:]:
                entities.join(entities.of(matched[0]), entities.of(phrase))

    def _chains(self, openers: Sequence[Phrase]) -> Any:
        document = Document(
            [[{"id": n, "text": w.text} for n, w in enumerate(p.words, 1)] for p in openers]
        )
        for sentence, phrase in zip(document.sentences, openers, strict=True):
            sentence.speaker = phrase.speaker
        try:
            return self._pipeline(document, processors="coref").coref
        except ValueError as error:  # it raises when a span that it predicts crosses sentences
            raise UserError(f"Stanza's coreference failed on this dialogue: {error}") from error
