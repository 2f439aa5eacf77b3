"""A small task that any working segmenter learns: each section draws on its own topic's words,
and opens with a cue word."""

import numpy as np

from topicloom.documents import Section, Segmented
from topicloom.encoders.base import open_encoder
from topicloom.encoders.settings import (
    BloomSettings,
    TagSettings,
    TransformerSettings,
    WordSettings,
)
from topicloom.encoders.vocabulary import RESERVED, Vocabulary

TOPICS = ["north", "south", "east", "west"]


def documents(count, seed):
    rng = np.random.default_rng(seed)
    result = []
    for number in range(count):
        units, sections = [], []
        for topic in rng.permutation(4)[: rng.integers(2, 5)]:
            sections.append(Section(len(units), 1, TOPICS[topic], TOPICS[topic]))
            for position in range(rng.integers(4, 9)):
                words = [f"w{n}" for n in 10 + 5 * topic + rng.integers(5, size=rng.integers(2, 6))]
                units.append(" ".join(words if position else ["w0", *words]))
        starts = [section.start for section in sections]
        result.append(Segmented(f"{seed}-{number}", units, sections, paragraphs=starts))
    return result


def encoders(folder, bert):
    rng = np.random.default_rng(0)
    words = [*RESERVED, *(f"w{n}" for n in range(30))]
    vectors = rng.normal(size=(len(words), 16)).astype(np.float16)
    Vocabulary(words, np.ones(len(words), int), vectors).save(folder)
    transformers = {
        kind: open_encoder(TransformerSettings(kind=kind, model=str(bert), layers=1))
        for kind in ("pieces", "sentences", "contextual")
    }
    return transformers | {
        "words": open_encoder(WordSettings(), folder),
        "bloom": open_encoder(BloomSettings(bits=128, hashes=2)),
        "tags": open_encoder(TagSettings()),
    }
