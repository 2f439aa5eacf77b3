"""Noticing that something we wrote has been damaged since."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

from topicloom.errors import UserError
from topicloom.outputs import file_digest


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
