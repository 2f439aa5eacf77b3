"""What an encoder is: units of text in, arrays out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from topicloom.encoders.registry import ENCODERS
from topicloom.encoders.settings import EncoderSettings
from topicloom.training.settings import Device


@dataclass(frozen=True, slots=True)
class Encoded:
    """One document: unit i has rows offsets[i] to offsets[i + 1], and at least one.

    Integer rows are tokens, with 0 kept for padding. Float rows are one vector per unit.
    """

    rows: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of_tokens(cls, units: Iterable[Sequence[Any]]) -> Encoded:
        units = list(units)
        rows = np.array(list(chain.from_iterable(units)), np.int32)
        return cls(rows, np.cumsum([0, *map(len, units)]))

    @classmethod
    def of_vectors(cls, vectors: np.ndarray) -> Encoded:
        return cls(vectors.astype(np.float16), np.arange(len(vectors) + 1))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def window(self, first: int, last: int) -> Encoded:
        offsets = self.offsets[first : last + 1]
        return Encoded(self.rows[offsets[0] : offsets[-1]], offsets - offsets[0])


class Encoder(ABC):
    def __init__(self, settings: Any, folder: Path | None = None, device: Device = "cpu") -> None:
        """`folder` holds what the encoder learnt, where it learns anything."""
        self.settings, self.folder, self.device = settings, folder, device

    @abstractmethod
    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]: ...

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """The width of its vectors, or the number of ids where they have no vectors."""

    def table(self) -> np.ndarray:
        """A vector for each token id."""
        raise TypeError(f"a '{self.settings.kind}' encoder has no token vectors")

    def save(self, folder: Path) -> None:  # noqa: B027 - most encoders learn nothing
        """Write what `folder` must hold for this encoder to be opened again."""


def open_encoder(settings: Any, folder: Path | None = None, device: Device = "cpu") -> Encoder:
    """`settings` may be a settings object or its dumped values."""
    settings = TypeAdapter(EncoderSettings).validate_python(settings)
    return resolve_name(ENCODERS[settings.kind])(settings, folder, device)
