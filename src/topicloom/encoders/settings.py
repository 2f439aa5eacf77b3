"""How an encoder is described in the config."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from topicloom.settings import Settings


class _Encoder(Settings):
    max_train_documents: PositiveInt | None = None  # encode only this many; models see no more


class WordSettings(_Encoder):
    """Word ids, and a vector for each."""

    kind: Literal["words"] = "words"
    source: str | None = None  # published vectors, from the source table; or else word2vec on
    corpus: str | None = None  # this corpus; by default the one that the model trains on
    dimensions: PositiveInt = 300
    max_words: PositiveInt = 200_000
    min_count: PositiveInt = 3
    epochs: PositiveInt = 5


class TagSettings(_Encoder):
    """jieba's part of speech for each word."""

    kind: Literal["tags"] = "tags"


class BloomSettings(_Encoder):
    """The bits that each word sets in a Bloom filter."""

    kind: Literal["bloom"] = "bloom"
    bits: PositiveInt = 4096
    hashes: PositiveInt = 5


class TransformerSettings(_Encoder):
    """pieces: word-piece ids, for a model that looks up their vectors or fine-tunes the encoder.
    sentences: a frozen vector per unit, each unit read alone.
    contextual: a frozen vector per unit, the document read as one text; for units that are words.
    """

    kind: Literal["pieces", "sentences", "contextual"]
    model: str  # a Hugging Face name, or a folder
    layers: PositiveInt | None = None  # keep only the first layers
    max_tokens: PositiveInt = 64  # of a unit, for `sentences`


EncoderSettings = Annotated[
    WordSettings | TagSettings | BloomSettings | TransformerSettings, Field(discriminator="kind")
]
