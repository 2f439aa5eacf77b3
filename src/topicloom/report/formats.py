"""Writing a table as CSV, Markdown, LaTeX, HTML and terminal text."""

import csv
import io
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from tabulate import tabulate

from topicloom.report.captions import counted
from topicloom.report.tables import Cell, Table

TEMPLATES = Environment(
    loader=PackageLoader("topicloom.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TERMINAL_WIDTH = 100
PAGE_COLUMNS = 12
CSV_DETAILS: dict[str, Callable[[Cell], float | str | None]] = {
    "low": lambda cell: cell.interval[0] if cell.interval else None,
    "high": lambda cell: cell.interval[1] if cell.interval else None,
    "sd": lambda cell: cell.spread,
    "note": lambda cell: cell.note or None,
}
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # After a row's \\, a bare [ or * would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
        "α": r"$\alpha$",
    }
)


def write_table(table: Table, folder: Path) -> None:
    writers = {"csv": as_csv, "md": as_markdown, "tex": as_latex, "html": as_html}
    for suffix in ["csv"] if table.csv_only else writers:
        text = writers[suffix](table)
        (folder / f"{table.name}.{suffix}").write_text(text, encoding="utf-8", newline="")


def as_csv(table: Table) -> str:
    """Plain numbers. Intervals, spreads and footnotes get columns of their own."""
    columns: list[list[float | str | None]] = []
    for heading, cells in zip(table.headings, table.columns, strict=True):
        columns.append([heading.full_label, *(cell.value for cell in cells)])
        for name, detail in CSV_DETAILS.items():
            details = [detail(cell) for cell in cells]
            if any(value is not None for value in details):
                columns.append([f"{heading.full_label} {name}", *details])
    text = io.StringIO()
    rows = ([_csv_field(value) for value in row] for row in zip(*columns, strict=True))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_markdown(table: Table) -> str:
    def written(cell: Cell) -> str:
        text = _markdown(cell.text)
        text = f"**{text}**" if cell.best else text
        text += f"<sup>{table.marks[cell.note]}</sup>" if cell.note else ""
        return f"{text} ({cell.interval_text})" if cell.interval else text

    rows = [
        [_markdown(heading.full_label) for heading in table.headings],
        ["--:" if numeric else ":--" for numeric in table.numeric],
        *([written(cell) for cell in row] for row in table.cells),
    ]
    blocks = [
        f"## {_markdown(table.title)}",
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _markdown(table.full_caption)),  # not a list item
        *(f"<sup>{mark}</sup> {_markdown(note)}" for note, mark in table.marks.items()),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_latex(table: Table) -> str:
    """A table too wide for a page continues in further ones, cut between groups of columns."""
    bands: list[list[int]] = [[]]
    for _, group in groupby(range(1, len(table.headings)), lambda i: table.headings[i].group or i):
        columns = list(group)
        if bands[-1] and len(bands[-1]) + len(columns) > PAGE_COLUMNS:
            bands.append([])
        bands[-1] += columns
    parts = [table.with_columns([0, *band]) for band in bands]
    parts[1:] = [
        replace(part, name=f"{table.name}.{number}", title=f"{table.title} (continued)")
        for number, part in enumerate(parts[1:], 2)
    ]
    advice = r"% Needs \usepackage{booktabs,graphicx}; Chinese text needs XeLaTeX and ctex."
    return "\n".join([advice, *map(_latex_float, parts)])


def _latex_float(table: Table) -> str:
    def written(cell: Cell) -> str:
        text = _latex(cell.text)
        text = rf"\parbox[t]{{24em}}{{\raggedright {text}\strut}}" if len(cell.text) > 60 else text
        text = rf"\textbf{{{text}}}" if cell.best else text
        text += rf"\textsuperscript{{{table.marks[cell.note]}}}" if cell.note else ""
        return _stack([text, rf"\tiny {_latex(cell.interval_text)}"]) if cell.interval else text

    def heading(label: str, columns: int = 1) -> str:
        lines = textwrap.wrap(label, 10 * columns, break_long_words=False)
        return _stack(map(_latex, lines), "b")

    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    spans, rules, start = [], "", 1
    for group, width in table.groups:
        spans.append(rf"\multicolumn{{{width}}}{{c}}{{{heading(group, width)}}}")
        rules += rf"\cmidrule(lr){{{start}-{start + width - 1}}}" if group else ""
        start += width
    notes = [rf"\textsuperscript{{{m}}}{_latex(note)}" for note, m in table.marks.items()]
    lines = [
        r"\begin{table*}",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{_latex(table.title)}}}\label{{tab:{table.name}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('c' if n else 'l' for n in table.numeric)}}}",
        r"\toprule",
        *([line(spans) + rules] if spans else []),
        line(heading(h.label) for h in table.headings),
        r"\midrule",
        *(line(map(written, row)) for row in table.cells),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\par\smallskip\raggedright\scriptsize",
        " ".join([_latex(table.full_caption), *notes]),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def as_html(table: Table) -> str:
    return TEMPLATES.get_template("table.html").render(table=table)


def as_text(table: Table) -> str:
    """Only the measured values, in as many columns as a terminal has room for."""
    measured = [i for i, heading in enumerate(table.headings) if not heading.published]
    for width in range(len(measured), 0, -1):
        shown = table.with_columns(measured[:width])
        grid = _grid(shown)
        if width <= 2 or max(map(len, grid.split("\n"))) <= TERMINAL_WIDTH:
            break
    notes = [f"{mark}: {note}" for note, mark in shown.marks.items()]
    if width < len(table.headings):
        notes.append(f"The report has {counted(len(table.headings) - width, 'more column')}.")
    footer = [textwrap.fill(_one_line(text), TERMINAL_WIDTH) for text in [table.caption, *notes]]
    return "\n".join([_one_line(table.title), grid, *footer])


def _grid(table: Table) -> str:
    def written(cell: Cell) -> str:
        mark = table.marks.get(cell.note, "")
        mark = f" ({mark})" if mark and isinstance(cell.value, str) else mark
        return _one_line(replace(cell, spread=None).text) + mark

    headings = [[_one_line(heading.label)] for heading in table.headings]
    start = 0
    for group, width in table.groups:  # named once, above its first column
        headings[start][:0] = textwrap.wrap(_one_line(group), 10, break_long_words=False)
        start += width
    height = max(map(len, headings))
    return tabulate(
        [[written(cell) for cell in row] for row in table.cells],
        ["\n" * (height - len(lines)) + "\n".join(lines) for lines in headings],
        colglobalalign="right",
        colalign=["global" if numeric else "left" for numeric in table.numeric],
        disable_numparse=True,
    )


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def _csv_field(value: float | str | None) -> float | str | None:
    if isinstance(value, str):
        text = _one_line(value)
        # A spreadsheet would run it as a formula.
        return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
    return None if value is None else round(value, 4)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    return _one_line(text).translate(LATEX_ESCAPES)


def _stack(lines: Iterable[str], anchor: str = "c") -> str:
    body = r"\\[-.4em]" if anchor == "c" else r"\\"
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}c@{{}}}}{body.join(lines)}\end{{tabular}}"
