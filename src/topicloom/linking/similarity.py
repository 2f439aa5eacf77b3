"""The similarity in meaning of a mention's surroundings and a description, across languages."""

from collections.abc import Sequence

import numpy as np

from topicloom.encoders.settings import TransformerSettings
from topicloom.encoders.transformer import SentenceEncoder
from topicloom.linking.contexts import Context
from topicloom.linking.index import Index
from topicloom.linking.keywords import MAX_CHARACTERS
from topicloom.linking.names import bare_name
from topicloom.linking.questions import Question
from topicloom.linking.settings import LinkerSettings
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.text import encodable
from topicloom.training.settings import Device


class Similarity:
    """The encoder is loaded when it is first needed, and reads each entity only once."""

    def __init__(self, settings: LinkerSettings, device: Device) -> None:
        own = TransformerSettings(
            kind="sentences",
            model=settings.encoder,
            layers=settings.layers,
            max_tokens=settings.max_tokens,
        )
        self._name, self._encoder = own.model_dump_json(), SentenceEncoder(own, device=device)

    def load(self) -> None:
        self._encode([""])

    def is_word(self, word: str) -> bool:
        """Whether it is common enough to be one piece of the encoder's vocabulary."""
        return len(self._encoder.tokenizer.tokenize(word)) == 1

    def __call__(
        self, questions: Sequence[Question], around: Sequence[Context], index: Index
    ) -> list[np.ndarray]:
        """For each mention, a cosine for each candidate."""
        if not questions:
            return []
        wanted = dict.fromkeys(entity for question in questions for entity in question.candidates)
        vectors = index.vectors(self._name, wanted)
        if missing := [entity for entity in wanted if entity not in vectors]:
            encoded = self._encode([_described(index[entity]) for entity in missing])
            index.store_vectors(self._name, new := dict(zip(missing, encoded, strict=True)))
            vectors |= new
        excerpts = self._encode([context.excerpt for context in around])
        return [
            np.array([vectors[entity] for entity in question.candidates]) @ excerpt
            for question, excerpt in zip(questions, excerpts, strict=True)
        ]

    def _encode(self, texts: list[str]) -> np.ndarray:
        valid = [encodable(text) for text in texts]
        vectors = self._encoder.encode([valid])[0].rows.astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _described(entity: Entity) -> str:
    """Without its name, which any text that mentions a namesake resembles as well."""
    if not entity.description:
        return f"{entity.name} {entity.type}"
    kind = f"{bare_name(entity.name)[1]} {entity.type}".strip()
    return f"{kind}: {entity.description[:MAX_CHARACTERS]}".removeprefix(": ")
