"""Noticing that something we wrote has been damaged since."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

from topicloom.errors import UserError
from topicloom.outputs import file_digest, staged

DIGESTS = "digests.json"


class DamagedError(UserError):
    """`path` can be made again. In the workflow, the job that finds it sets it aside."""

    def __init__(self, path: Path, problem: str, advice: str = "Delete it and run again.") -> None:
        super().__init__(f"{problem}. {advice}")
        self.path, self.problem = path, problem


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Around the parsing of our own file or folder, where any failure means damage."""
    try:
        yield
    except (FileNotFoundError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise DamagedError(path, f"{path} is damaged ({error})") from error


def verify(folder: Path, digests: Mapping[str, str]) -> None:
    with reading(folder):
        for name, digest in digests.items():
            if file_digest(folder / name) != digest:
                raise ValueError(f"{name} has changed since it was written")


@contextmanager
def sealed(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill. It takes `folder`'s place, with digests for `checked`."""
    with staged(folder) as draft:
        draft.mkdir()
        yield draft
        files = sorted(path for path in draft.rglob("*") if path.is_file())
        digests = {file.relative_to(draft).as_posix(): file_digest(file) for file in files}
        (draft / DIGESTS).write_text(json.dumps(digests))


def checked(folder: Path) -> Path:
    """The folder, if it is as it was `sealed`."""
    with reading(folder):
        digests = dict(json.loads((folder / DIGESTS).read_bytes()))
    verify(folder, digests)
    return folder
