"""How a segmentation corpus is described in the config."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from topicloom.documents import Split
from topicloom.settings import Settings


class CorpusSettings(Settings):
    format: str  # a name in corpora/registry.py
    source: str | None = None  # a row of the source table, which `fetch` downloads
    path: str | None = None  # or a file or folder of the user's
    files: str = "*"  # an fnmatch pattern below that folder; * also matches /
    label: str = ""  # its name in tables
    stands_in_for: str = ""
    language: str = "en"
    # Shares of train, dev and test. None keeps the corpus's own split, or makes it all test.
    split: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat] | None = None
    split_seed: int = 0
    max_documents: dict[Split, PositiveInt] = {}
    depth: PositiveInt = 1  # the deepest heading level that counts as a boundary
    lead: bool = False  # whether the text before the first heading is kept
    units: Literal["sentences", "paragraphs"] = "sentences"  # "sentences" keeps the corpus's own
    topics: NonNegativeInt = 0  # label sections with this many of the commonest headings
    shards: PositiveInt = 1  # jobs that each stage is shared among
    keep_overlap: bool = False  # train on documents that overlap a test set: Choi's usual split
