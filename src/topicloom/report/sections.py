"""What a track hands to the report, and writing it to files."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.report.figures import Figure, write_figure
from topicloom.report.findings import Findings
from topicloom.report.formats import TEMPLATES, as_markdown, as_text, write_table
from topicloom.report.page import Part
from topicloom.report.tables import Table


@dataclass(frozen=True)
class Section:
    title: str  # such as "Topic segmentation"
    preset: str
    description: str  # what the preset is, and how far to trust it
    findings: Findings
    items: Sequence[Table | Figure]  # in reading order
    headline: Table | None  # one of the items: the one printed when a run ends


def track_section(track: str, scores: Path) -> Section:
    section: Section = import_module(f"topicloom.report.{track}").section(scores)
    _check_names([section.findings.table(), *section.items])
    return section


def draw_track(track: str, scores: Path, tables: Path, figures: Path, part: Path) -> None:
    """Fill the folders `tables` and `figures`, and write the track's part of the report."""
    section = track_section(track, scores)
    images = {}
    findings = section.findings.table()
    # The report says once, above all tracks, how to read a verdict.
    found = replace(findings, title=f"{section.title} ({section.preset})", legend="")
    with staged(tables) as table_draft, staged(figures) as figure_draft:
        table_draft.mkdir()
        figure_draft.mkdir()
        for item in [findings, *section.items]:
            if isinstance(item, Table):
                write_table(item, table_draft)
            else:
                write_figure(item, figure_draft)
                png = (figure_draft / f"{item.name}.png").read_bytes()
                images[item.name] = b64encode(png).decode()
    anchor = f"{section.preset}-{track}"
    shown = {
        f"{anchor}-{type(item).__name__.lower()}-{item.name}": item
        for item in section.items
        if not (isinstance(item, Table) and item.csv_only)
    }
    written = Part(
        anchor=anchor,
        title=section.title,
        preset=section.preset,
        description=section.description,
        contents={
            link: item.title if isinstance(item, Table) else f"{item.title} (figure)"
            for link, item in shown.items()
        },
        html=TEMPLATES.get_template("part.html").render(items=shown, images=images),
        tally=section.findings.tally(),
        findings_html=TEMPLATES.get_template("findings.html").render(table=found),
        findings_markdown=as_markdown(found),
        headline=as_text(section.headline) if section.headline else "",
    )
    with staged(part) as draft:
        draft.write_text(written.model_dump_json(), encoding="utf-8")


def _check_names(items: Sequence[Table | Figure]) -> None:
    """Names come from the config and become file names."""
    seen = set()
    for item in items:
        if not re.fullmatch(r"\w[\w.-]*", item.name):
            raise UserError(f"rename the table '{item.name}': use letters, digits, _ and - only.")
        if (key := (type(item), item.name.casefold())) in seen:
            raise UserError(f"rename the table '{item.name}': the report has another of that name.")
        seen.add(key)
