"""Joining the tracks' parts into one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from topicloom.outputs import staged
from topicloom.report.fonts import embedded_font
from topicloom.report.formats import TEMPLATES
from topicloom.report.reading import read_scores


class Part(BaseModel):
    """One track under one preset, already drawn."""

    anchor: str
    title: str
    preset: str
    description: str
    contents: dict[str, str]  # anchor -> title
    html: str
    headline: str  # for a terminal


def write_page(part_files: Sequence[Path], page: Path, summary: Path) -> None:
    """Write the report, and the text to print when the run ends."""
    parts = [read_scores(path, Part) for path in part_files]
    presets = list(dict.fromkeys((part.preset, part.description) for part in parts))
    font = embedded_font("".join(part.description + part.html for part in parts))
    with staged(page) as draft:
        html = TEMPLATES.get_template("report.html").render(parts=parts, presets=presets, font=font)
        draft.write_text(html, encoding="utf-8")
    with staged(summary) as draft:
        draft.write_text("".join(f"{p.headline}\n\n" for p in parts if p.headline), "utf-8")
