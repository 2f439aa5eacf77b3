"""Model folders: config.json, and weights in formats that run no code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from topicloom import __version__
from topicloom.errors import UserError
from topicloom.integrity import DamagedError
from topicloom.outputs import file_digest, staged

MODEL_FORMAT = 1
CONFIG = "config.json"
_REMEDY = "Copy or train the model again."


def check_target(folder: Path) -> None:
    """Refuse a place that holds anything but a saved model. Call it before a long training too."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file: choose a new folder for the model")
    try:
        owned = {CONFIG, *json.loads((folder / CONFIG).read_bytes())["files"]}
    except OSError, ValueError, KeyError, TypeError:
        owned = set()
    if foreign := sorted(_files(folder).keys() - owned):
        raise UserError(
            f"{folder} holds {foreign[0]}, which is no part of a saved model: choose a new folder"
        )


@contextmanager
def writing_model(folder: Path, track: str, config: dict[str, Any]) -> Iterator[Path]:
    """Yield a folder to write weights into. It takes `folder`'s place once it is whole."""
    check_target(folder)
    with staged(folder.resolve()) as draft:
        draft.mkdir()
        try:
            yield draft
        except SafetensorError as error:  # its word for a full disk
            raise OSError(f"cannot write {folder}: {error}") from error
        digests = {name: file_digest(path) for name, path in _files(draft).items()}
        header = {"format": MODEL_FORMAT, "topicloom": __version__, "track": track}
        text = json.dumps(header | config | {"files": digests}, indent=1, ensure_ascii=False)
        (draft / CONFIG).write_text(text + "\n", "utf-8")


def read_model(folder: Path, track: str) -> dict[str, Any]:
    """The folder's config, once its format and the digests of its files are checked."""
    try:
        config: dict[str, Any] = json.loads((folder / CONFIG).read_bytes())
        if config["format"] > MODEL_FORMAT:
            raise UserError(
                f"{folder} has model format {config['format']}, and topicloom {__version__} "
                f"reads up to {MODEL_FORMAT}: upgrade topicloom"
            )
        found, digests = config["track"], dict(config["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        problem = f"{folder} is not a topicloom model folder: its {CONFIG} is missing or damaged"
        raise DamagedError(folder, problem, _REMEDY) from error
    if found != track:
        raise UserError(f"{folder} holds a {found} model, not a {track} model")
    for name, digest in digests.items():
        if not (folder / name).is_file() or file_digest(folder / name) != digest:
            raise DamagedError(folder, f"{folder / name} is missing or damaged", _REMEDY)
    return config


def _files(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}
