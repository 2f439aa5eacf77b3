"""Making a run's scores the reference."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from topicloom.outputs import staged
from topicloom.report.sections import track_section


def publish(files: Mapping[str, Sequence[str]], scores: Path, reference: Path) -> None:
    """Replace `reference`/TRACK with that track's `files`, which lie under `scores`/TRACK.

    Nothing is replaced until every track has been copied and found fit to draw.
    """
    for track in files:
        track_section(track, scores / track)
    with ExitStack() as drafts:
        for track, paths in files.items():
            draft = drafts.enter_context(staged(reference / track))
            for path in map(Path, paths):
                copy = draft / path.relative_to(scores / track)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
