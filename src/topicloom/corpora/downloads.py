"""The two ways to the network: a file at an address, and chosen files of a git commit."""

import logging
import os
import shutil
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import requests
from tenacity import (
    before_sleep_log,
    retry,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)
from tqdm import tqdm

from topicloom.corpora.sources import Origin
from topicloom.corpora.trees import create
from topicloom.errors import UserError

GITHUB = "https://github.com"
PATIENCE = 60  # seconds of silence after which an attempt has failed

log = logging.getLogger(__name__)


class Unreachable(UserError):
    """A failure that another attempt may not meet."""


_retried = retry(
    retry=retry_if_exception_type(Unreachable),
    stop=stop_after_attempt(4),
    wait=wait_exponential(),
    before_sleep=before_sleep_log(log, logging.WARNING),
    reraise=True,
)


@_retried
def download(url: str, file: Path) -> None:
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=PATIENCE) as response:
            response.raise_for_status()
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise UserError(f"{url} answered with a web page in place of the file")
            size = int(response.headers.get("Content-Length", 0))
            progress = tqdm(desc=file.name, total=size, unit="B", unit_scale=True, disable=None)
            with file.open("wb") as stream, progress:
                for chunk in response.iter_content(1 << 20):
                    progress.update(stream.write(chunk))
    except requests.HTTPError as error:
        raise Unreachable(str(error)) from error
    except requests.RequestException as error:
        raise Unreachable(f"no whole answer from {url} ({type(error).__name__})") from error


def checkout(origin: Origin, folder: Path, scratch: Path) -> None:
    """Write the origin's files below `folder`. Only these are transferred, with no history."""
    if shutil.which("git") is None:
        raise UserError("downloading it needs git 2.29 or newer, which is not installed")
    scratch.mkdir()
    _git(scratch, "init", "--bare")
    _git(scratch, "remote", "add", "origin", f"{GITHUB}/{origin.repo}")
    _git_fetch(scratch, [origin.commit], "--depth=1")
    blobs = {}
    for entry in _git(scratch, "ls-tree", "-rz", origin.commit).decode().split("\0")[:-1]:
        details, name = entry.split("\t", 1)
        mode, _, blob = details.split()
        if mode.startswith("100") and any(fnmatchcase(name, path) for path in origin.paths):
            blobs[name] = blob
    _git_fetch(scratch, sorted(set(blobs.values())))
    # Blobs, unlike a working tree, are untouched by the user's line-ending and LFS settings.
    with TemporaryFile(dir=scratch) as contents:
        _git(scratch, "cat-file", "--batch", lines=list(blobs.values()), output=contents)
        contents.seek(0)
        for name in blobs:
            size = int(contents.readline().split()[2])
            content = contents.read(size + 1)[:-1]
            if origin.max_bytes is None or size <= origin.max_bytes:
                with create(folder, name) as file:
                    file.write(content)


@_retried
def _git_fetch(repository: Path, objects: list[str], *options: str) -> None:
    fetch = ("fetch", "--filter=blob:none", "--no-tags", "--no-write-fetch-head", "--stdin")
    _git(repository, *fetch, *options, "origin", lines=objects)


def _git(
    repository: Path,
    *arguments: str,
    lines: list[str] | None = None,
    output: IO[bytes] | int = subprocess.PIPE,
) -> bytes:
    settings = {
        "fetch.negotiationAlgorithm": "noop",  # or having the commit would imply having its files
        "http.lowSpeedLimit": 1,
        "http.lowSpeedTime": PATIENCE,
        "gc.auto": 0,
        "maintenance.auto": "false",
    }
    options = [part for key, value in settings.items() for part in ("-c", f"{key}={value}")]
    result = subprocess.run(
        ["git", f"--git-dir={repository}", *options, *arguments],
        input="".join(f"{line}\n" for line in lines or []).encode(),
        stdout=output,
        stderr=subprocess.PIPE,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
    )
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Unreachable(f"git {arguments[0]} failed: {reason}")
    return result.stdout
