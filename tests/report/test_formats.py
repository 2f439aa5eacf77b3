import csv
import io
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topicloom.report.formats import as_csv, as_html, as_latex, as_markdown, as_text
from topicloom.report.tables import Cell, Heading, Table

AWKWARD = r"[x] <script>a|b</script> *c* _d_ `e` $5 & 10% #1 ~^{\input{f}} ![i](u) &amp;"
texts = st.text(alphabet="ab1 .,\"'\\`*_[]()<>|&~$#!=+-@{}%^;:中é", min_size=1).map(
    lambda text: " ".join(text.split()) or "a"
)


def table_of(text):
    return Table(
        "t",
        text,
        text,
        [Heading("Model"), Heading(text), Heading("Pk", text), Heading("Published", text, True)],
        [
            [text, text, Cell(-1.26, interval=(1, 2), spread=0.5, best=True), Cell(3, note=text)],
            [text, text, Cell(), Cell()],
        ],
    )


class Page(HTMLParser):
    """The tags of a page, and the text that opens each."""

    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append([tag, None])

    def handle_data(self, data):
        if self.elements and self.elements[-1][1] is None:
            self.elements[-1][1] = data


@settings(max_examples=60, derandomize=True, deadline=None)
@given(texts)
@pytest.mark.parametrize(
    "render",
    [as_html, lambda table: MarkdownIt().enable("table").render(as_markdown(table))],
    ids=["html", "markdown"],
)
def test_text_stays_text(render, text):
    plain = Page(render(table_of("TEXT"))).elements
    expected = [[tag, data and data.replace("TEXT", text)] for tag, data in plain]
    assert Page(render(table_of(text))).elements == expected
    assert Page(render(table_of(AWKWARD))).elements[-1][0] == plain[-1][0]


@pytest.mark.parametrize("formula", ["=cmd()", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1"])
def test_csv_defuses_formulas_and_keeps_numbers(formula):
    header, first, second = csv.reader(io.StringIO(as_csv(table_of(formula))))
    safe = "'" + formula.strip()
    assert first == [safe, safe, "-1.26", "1", "2", "0.5", "3", safe]
    assert second == [safe, safe, *[""] * 6]
    assert header[1:6] == [safe, *(f"{safe}: Pk{end}" for end in ["", " low", " high", " sd"])]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no LaTeX")
def test_latex_compiles_to_the_same_text(tmp_path):
    (tmp_path / "t.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        + as_latex(table_of(AWKWARD))
        + r"\end{document}",
        encoding="utf-8",
    )
    subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, check=True, input=b"")
    text = subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path, text=True)
    assert "[x] <script>a|b</script> *c*" in text
    assert r"{\input{f}}" in text


def test_latex_escapes_commands():
    text = as_latex(table_of(r"[a] \b{c} 5% $ & _ #"))
    assert "\n" + r"{[}a{]} \textbackslash{}b\{c\} 5\% \$ \& \_ \# & " in text


def test_terminal_text_fits_and_says_what_it_leaves_out():
    headings = [Heading("Model"), *(Heading("Pk", f"Corpus {i}") for i in range(30))]
    text = as_text(Table("t", "T", "", headings, [["\x1b[2Jmodel", *[Cell(12.34)] * 30]]))
    assert max(map(len, text.splitlines())) <= 100
    assert f"{30 - text.count('12.3')} more columns" in text
    assert "\x1b" not in text


def test_a_wide_latex_table_continues_between_groups():
    headings = [Heading("Model"), *(Heading("Pk", f"C{i // 5}") for i in range(20))]
    row = ["model", *(Cell(100 + i, 0) for i in range(20))]
    lines = as_latex(Table("t", "T", "", headings, [row])).splitlines()
    assert [line for line in lines if line.startswith("model")] == [
        " & ".join(["model", *map(str, range(first, first + 10))]) + r" \\" for first in (100, 110)
    ]
