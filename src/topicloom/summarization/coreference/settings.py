"""What resolves the mentions that the speaker rules leave."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from topicloom.settings import Settings


class CoreferenceSettings(Settings):
    method: Literal["ranker", "stanza"] = "ranker"
    ranker: str | None = None  # a folder like the shipped one, to use in its place


class RankerSettings(Settings):
    """The shipped ranker's recipe. No preset changes it."""

    trees: PositiveInt = 280
    leaves: PositiveInt = 24
    learning_rate: PositiveFloat = 0.07
