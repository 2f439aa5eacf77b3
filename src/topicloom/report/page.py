"""Joining the tracks' parts into one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from topicloom.outputs import staged
from topicloom.report.captions import sentences
from topicloom.report.findings import HOW_TO_READ, Verdict
from topicloom.report.fonts import embedded_font
from topicloom.report.formats import TEMPLATES, as_markdown
from topicloom.report.reading import read_scores
from topicloom.report.tables import Cell, Heading, Table


class Part(BaseModel):
    """One track under one preset, already drawn."""

    anchor: str
    title: str
    preset: str
    description: str
    contents: dict[str, str]  # anchor -> title
    html: str
    tally: dict[Verdict, int]
    findings_html: str
    findings_markdown: str
    headline: str  # for a terminal


def write_page(part_files: Sequence[Path], page: Path, summary: Path) -> None:
    """Write the report, and the text to print when the run ends."""
    parts = [read_scores(path, Part) for path in part_files]
    font = embedded_font("".join(p.description + p.findings_html + p.html for p in parts))
    html = TEMPLATES.get_template("report.html").render(parts=parts, tally=_tally(parts), font=font)
    with staged(page) as draft:
        draft.write_text(html, encoding="utf-8")
    with staged(summary) as draft:
        draft.write_text("".join(f"{p.headline}\n\n" for p in parts if p.headline), "utf-8")


def write_findings(part_files: Sequence[Path], target: Path) -> None:
    """The report's opening, as Markdown."""
    parts = [read_scores(path, Part) for path in part_files]
    blocks = [as_markdown(_tally(parts)), *(part.findings_markdown for part in parts)]
    with staged(target) as draft:
        draft.write_text("\n".join(blocks), encoding="utf-8")


def _tally(parts: Sequence[Part]) -> Table:
    rows: list[list[Cell | str]] = [
        [
            Cell(f"{part.title} ({part.preset})", note=sentences(part.description)),
            *(Cell(part.tally[verdict], 0) for verdict in Verdict),
        ]
        for part in parts
    ]
    headings = [*map(Heading, ("The papers' claims", *(verdict.value for verdict in Verdict)))]
    return Table("findings", "What was found", HOW_TO_READ, headings, rows)
