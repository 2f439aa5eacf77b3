"""Which models parse, and how the compact ones are trained."""

from pydantic import PositiveInt

from topicloom.settings import Settings

# GUM's other genres are licensed for non-commercial use, or state no licence.
SHIPPED_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")


class ParsingSettings(Settings):
    models: str = "compact"  # shipped; or Stanza's "official" ones; or a folder like the shipped


class CompactSettings(Settings):
    """The shipped models' recipe. No preset changes it."""

    genres: tuple[str, ...] = SHIPPED_GENRES
    vectors_from: str = "google-bert/bert-base-uncased"  # Apache 2.0
    vector_size: PositiveInt = 112
    hidden_size: PositiveInt = 144
    tokenizer_steps: PositiveInt = 2000
    rough_tagger_steps: PositiveInt = 500
    tagger_steps: PositiveInt = 5000
    parser_steps: PositiveInt = 10000
