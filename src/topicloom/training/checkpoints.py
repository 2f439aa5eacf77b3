"""Checkpoints that only the run that wrote them resumes from."""

import logging
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from topicloom.outputs import staged

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str  # of the settings, seed, code and data

    def save(self, state: dict[str, Any]) -> None:
        with staged(self.path) as draft, draft.open("wb") as file:
            torch.save({"fingerprint": self.fingerprint, **state}, file)

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            log.warning("%s is damaged: training from the start", self.path)
            return None
        return state if state.pop("fingerprint") == self.fingerprint else None
