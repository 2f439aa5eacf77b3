"""Brings a source's files to a folder, from its origin or from a mirror, and verifies them."""

import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from topicloom.corpora.downloads import checkout, download
from topicloom.corpora.sources import SOURCES, Source
from topicloom.corpora.trees import tree_digest, unpack
from topicloom.errors import UserError, unknown_name
from topicloom.outputs import file_digest, staged


def fetch(name: str, target: Path, mirror: Path | None) -> None:
    """Make the folder `target`. It appears only once it is whole and has the right digest."""
    if name not in SOURCES:
        raise UserError(unknown_name("source", name, SOURCES))
    source = SOURCES[name]
    filename = PurePosixPath(urlsplit(source.url).path).name if source.url else f"{name}.tar.xz"
    try:
        if mirror is not None and not mirror.is_dir():
            raise UserError(f"the mirror {mirror} is not a folder")
        with staged(target) as draft:
            # Inside the draft, so that what a killed job left there goes with it.
            scratch = draft / ".scratch"
            scratch.mkdir(parents=True)
            copy = mirror / filename if mirror else None
            if source.url:
                record = target.with_name(f"{target.name}.sha256")
                _fetch_file(source, source.url, copy, scratch / filename, draft, record)
            else:
                _fetch_pinned(source, copy, scratch, draft)
    except (UserError, OSError) as error:
        raise UserError(
            f"could not fetch '{name}': {error}. You can put a good copy, named {filename}, in a "
            "folder and pass --config mirror=FOLDER, or run the `demo` preset, which needs no "
            "corpus."
        ) from error


def _fetch_pinned(source: Source, copy: Path | None, scratch: Path, folder: Path) -> None:
    if copy is None:
        for number, origin in enumerate(source.origins):
            checkout(origin, folder, scratch / str(number))
    elif copy.is_file():
        unpack(copy, folder)
    else:
        raise UserError(f"the mirror {copy.parent} has no {copy.name}")
    shutil.rmtree(scratch)
    if (digest := tree_digest(folder)) != source.digest:
        raise UserError(f"its files have been altered: the digest is {digest}, not {source.digest}")


def _fetch_file(
    source: Source, url: str, copy: Path | None, file: Path, folder: Path, record: Path
) -> None:
    if copy is not None and copy.is_file():
        shutil.copyfile(copy, file)
    else:
        download(url, file)
    line = f"{file_digest(file)}  {file.name}\n"
    if record.exists() and record.read_text() != line:
        raise UserError(
            f"{file.name} has been altered: its digest is not the one recorded in {record} "
            "(delete that record to accept the new file)"
        )
    if source.unpack:
        unpack(file, folder)
    else:
        file.rename(folder / file.name)
    shutil.rmtree(file.parent)
    with staged(record) as draft:
        draft.write_text(line)
