"""Settings of the stage that finds who did what."""

from typing import Literal

from pydantic import Field

from topicloom.settings import Settings


class OpenIESettings(Settings):
    backend: Literal["rules", "corenlp"] = "rules"
    # A CoreNLP server that is already running. Every sentence is sent to it.
    corenlp_url: str = Field("http://localhost:9000", pattern=r"^https?://\S+$")
