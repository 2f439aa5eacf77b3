"""Checkpoints that only the run that wrote them resumes from."""

import hashlib
import json
import logging
import pickle
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from topicloom.corpora.trees import tree_digest
from topicloom.outputs import file_digest, staged

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str  # of the settings, seed, code and data

    @classmethod
    def of(cls, path: Path, run: Any, data: Iterable[Path]) -> Checkpoint:
        """For the `run` with these settings, seed and code, on these files and folders."""
        digests = [tree_digest(own) if own.is_dir() else file_digest(own) for own in data]
        return cls(path, hashlib.sha256(json.dumps([run, digests]).encode()).hexdigest())

    def save(self, state: dict[str, Any]) -> None:
        try:
            with staged(self.path) as draft, draft.open("wb") as file:
                torch.save({"fingerprint": self.fingerprint, **state}, file)
        except (OSError, RuntimeError) as error:
            cause: BaseException = error
            while cause.__context__:  # torch buries a full disk under errors of its own
                cause = cause.__context__
            raise OSError(f"cannot write {self.path}: {cause}") from error

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            with zipfile.ZipFile(self.path) as archive:  # torch writes checksums, but reads none
                if archive.testzip():
                    raise zipfile.BadZipFile
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except RuntimeError, EOFError, OSError, pickle.UnpicklingError, zipfile.BadZipFile:
            log.warning("%s is damaged: training from the start", self.path)
            return None
        return state if state.pop("fingerprint") == self.fingerprint else None
