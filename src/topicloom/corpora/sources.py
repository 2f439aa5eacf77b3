"""The table of data sources: where each comes from, under what terms, and whose work it is."""

from pathlib import Path
from typing import Self

import yaml
from pydantic import Field, model_validator

from topicloom.settings import Settings


class Origin(Settings):
    """Files of a GitHub repository at one commit."""

    repo: str
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    paths: list[str]  # fnmatch patterns; * also matches /
    max_bytes: int | None = None  # larger files are left out


class Source(Settings):
    licence: str
    credit: str
    origins: list[Origin] = []
    digest: str | None = None  # SHA-256 of the sha256sum listing of the files of `origins`
    url: str | None = None  # or one file, whose digest is recorded when it is first fetched
    unpack: bool = False  # that file is a tar archive to unpack

    @model_validator(mode="after")
    def _is_pinned_or_an_address(self) -> Self:
        if bool(self.origins) == bool(self.url) or bool(self.origins) != bool(self.digest):
            raise ValueError("a source has either `origins` and a `digest`, or a `url`")
        return self


_TABLE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
SOURCES: dict[str, Source] = {name: Source(**row) for name, row in _TABLE.items()}
