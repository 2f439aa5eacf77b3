"""Folders of files that come from elsewhere: written safely, and identified by a digest."""

import hashlib
import lzma
import shutil
import tarfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import IO

from topicloom.errors import UserError
from topicloom.outputs import file_digest


def create(folder: Path, name: str) -> IO[bytes]:
    """Open a new file below `folder`, refusing a name that leads anywhere else."""
    strictest = PureWindowsPath(name)  # it knows both separators, and drives
    if strictest.anchor or ".." in strictest.parts:
        raise UserError(f"the file name '{name}' points outside its folder")
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).open("wb")


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a tar archive that holds plain files and folders only."""
    try:
        with tarfile.open(archive) as members:
            for member in members:
                if member.isdir():
                    continue
                content = members.extractfile(member) if member.isfile() else None
                if content is None:
                    raise UserError(f"'{member.name}' in {archive.name} is a link or a device")
                with create(folder, member.name) as file:
                    shutil.copyfileobj(content, file)
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise UserError(f"{archive.name} is truncated or damaged") from error


def tree_digest(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for the folder's files, in name order."""
    files = (file for file in folder.rglob("*") if file.is_file())
    names = sorted(file.relative_to(folder).as_posix() for file in files)
    listing = "".join(f"{file_digest(folder / name)}  {name}\n" for name in names)
    return hashlib.sha256(listing.encode()).hexdigest()
