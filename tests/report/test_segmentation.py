import csv
import json
import re
import subprocess
import sys
from itertools import combinations
from statistics import fmean, stdev

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from report.reading import cell, item
from report.synthetic import table, write_scores

from topicloom.errors import UserError
from topicloom.report.figures import Figure, write_figure
from topicloom.report.page import write_page
from topicloom.report.sections import draw_track
from topicloom.report.segmentation import section
from topicloom.report.segmentation.published import literature, published
from topicloom.segmentation.scores import Column, PlannedCorpus, PlannedModel

MODELS = ["no_boundaries", "random", "textseg", "mine"]
ATTACK = "=<script>alert(1)</script> $\\x$ 主题"


@pytest.fixture
def scores(tmp_path):
    tests = ["wiki50", "enwiki", "rules"]
    sweep = {"wide": 64, "narrow": 8}
    tables = {
        "first": table("First", ["random", *sweep], [("enwiki", "enwiki")], ["f1"]),
        "transfer": table("Transfer", MODELS, [("enwiki", t) for t in tests], missing=["rules"]),
        "in_domain": table("In domain", MODELS, [("rules", "rules")], missing=["rules"]),
    }
    tables["first"].sweep, tables["first"].sweep_values = "context", sweep
    corpora = {
        "rules": PlannedCorpus(label="RULES", language="en", missing="set its path"),
        "enwiki": PlannedCorpus(label="Wiki", language="en", stands_in_for="Big", sampled=True),
    }
    mine = {"mine": PlannedModel(label=ATTACK, architecture="mine", paper="", supervised=True)}
    return write_scores(tmp_path / "scores", tables, seeds=[0, 1], corpora=corpora, models=mine)


def edit(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    path.write_text(json.dumps(content))


def test_a_cell_is_the_mean_over_the_planned_seeds(scores):
    pks = []
    for seed in (0, 1):
        run = json.loads((scores / f"runs/textseg.enwiki.{seed}.json").read_text())
        windows = run["tests"]["wiki50"]["windows"]
        pks.append(100 * sum(windows["pk"]) / sum(windows["probes"]))
    (scores / "runs/textseg.enwiki.7.json").write_text("left by an earlier config")
    found = cell(item(section(scores), "transfer"), "Textseg", "Wiki50: Pk")
    assert (found.value, found.spread) == pytest.approx((fmean(pks), stdev(pks)))
    assert found.interval[0] < found.value < found.interval[1]


def test_bold_goes_to_the_lowest_pk_and_the_highest_f1(scores):
    _, pk, _, f1, *_ = item(section(scores), "transfer").columns
    assert [c.value for c in pk if c.best] == [min(c.value for c in pk)]
    assert [c.value for c in f1 if c.best] == [max(c.value for c in f1)]


def test_the_caption_names_data_convention_and_machine(scores):
    caption = item(section(scores), "transfer").caption
    assert (
        "Wiki50 (20 documents) and Wiki (a stand-in for Big; a sample of 20 documents)" in caption
    )
    assert "Pk convention: Koshorek's" in caption
    assert "Preset cpu; seeds 0 and 1; run on Toy CPU; commit abc1234." in caption


def test_empty_cells_say_why(scores):
    for path in scores.glob("runs/textseg.*"):
        path.unlink()
    transfer = item(section(scores), "transfer")
    assert cell(transfer, "Random", "RULES: Pk").note == "RULES: set its path."
    assert cell(transfer, "Textseg", "Wiki50: Pk").note == "Not run."


def test_published_figures_have_their_own_column_and_source(scores):
    transfer = item(section(scores), "transfer")
    theirs = cell(transfer, "Textseg", "Wiki50: Published Pk")
    assert (theirs.text, theirs.note) == ("18.24", "Koshorek et al. 2018; trained on Wiki-727K.")
    assert cell(transfer, "Textseg", "Wiki: Published Pk on Wiki-727K").text == "22.13"


@pytest.mark.parametrize(
    ("model", "train", "test", "expected"),
    [
        ("textseg", "choi", "choi", "1.0"),
        ("textseg", "enwiki", "choi", "26.26"),
        ("textseg", "wikisection_en", "wiki50", "28.5"),
        ("textseg", "wiki727k", "wiki50", "18.24"),
        ("textseg", "enwiki", "wikisection_en", None),
        ("textseg", "choi_clean", "choi_clean", None),
        ("xing", "enwiki", "choi", None),
        ("xing", "enwiki", "dewiki", None),
        ("xing", "dewiki", "dewiki", "15.9"),
        ("cats", "choi", "choi", None),
        ("c99", "choi", "choi_3_11", "13"),
        ("random", "enwiki", "enwiki", None),
    ],
)
def test_in_domain_and_transfer_figures_are_kept_apart(model, train, test, expected):
    cells, _ = published([model], Column(train=train, test=test, runs={}), "pk")
    assert (cells[model].text if cells else None) == expected


def test_every_published_corpus_has_a_name():
    used = {name for names in literature().counterparts.values() for name in names}
    for report in literature().reports:
        used |= {t for models in report.scores.values() for ts in models.values() for t in ts}
        used |= {report.train} - {None, "in_domain"}
    assert used <= set(literature().corpora)


def test_a_wide_table_is_split_by_measure(tmp_path):
    wide = table("Wide", MODELS, [("a", f"test{i}") for i in range(7)])
    drawn = section(write_scores(tmp_path, {"wide": wide}))
    assert {"wide.pk", "wide.f1"} <= {item.name for item in drawn.items}
    assert drawn.headline.title == "Wide, in brief"
    assert len(item(section(tmp_path), "all_scores").rows) == len(MODELS) * 7 * 2


def test_labels_of_a_crowded_speed_plot_do_not_overlap(tmp_path):
    models = [f"a_model_with_a_name_{i}" for i in range(28)]
    write_scores(tmp_path, {"t": table("T", ["random", *models], [("a", "b")])})
    figure, canvases = item(section(tmp_path), "quality_against_speed", Figure), []
    spy = Figure("f", "", "", lambda c: (figure.draw(c), canvases.append(c))[0], figure.height)
    write_figure(spy, tmp_path)
    renderer = FigureCanvasAgg(canvases[0]).get_renderer()
    for axes in canvases[0].axes:
        boxes = [text.get_window_extent(renderer) for text in axes.texts]
        assert len(boxes) == 29
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_page_is_whole_offline_and_keeps_text_as_text(scores, tmp_path):
    tables, figures, part = tmp_path / "tables", tmp_path / "figures", tmp_path / "part.json"
    draw_track("segmentation", scores, tables, figures, part)
    write_page([part], tmp_path / "report.html", tmp_path / "summary.txt")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "data:font/otf" in page
    assert page.index("Made-up scores.") < page.index("<nav")
    links = re.findall(r'(?:href=|src=|url\()"([^"]*)"', page)
    ids = re.findall(r' id="([^"]*)"', page)
    assert sorted(link[1:] for link in links if not link.startswith("data:")) == sorted(ids)
    names = {"headline", "one_document", "quality_against_speed", "first", "dev_curves"}
    assert {p.name for p in figures.iterdir()} == {
        f"{n}.{s}" for n in names for s in ("pdf", "png", "txt")
    }
    with (tables / "time_per_document.csv").open(encoding="utf-8") as file:
        [row] = [row for row in csv.reader(file) if row[0] == "Random"]
    timing = json.loads((scores / "timings/random.none.json").read_text())
    assert float(row[2]) == pytest.approx(1000 * timing["seconds"] / 20, abs=1e-4)
    assert (tmp_path / "summary.txt").read_text(encoding="utf-8").startswith("Transfer\n")


def test_a_plan_without_scores_still_gives_a_page(tmp_path):
    write_scores(tmp_path, {"t": table("T", MODELS, [("a", "b")], missing=["b"])})
    draw_track("segmentation", tmp_path, tmp_path / "t", tmp_path / "f", tmp_path / "part.json")
    write_page([tmp_path / "part.json"], tmp_path / "report.html", tmp_path / "summary.txt")
    assert "Textseg" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["../escape", "corpus_statistics", "All_Scores"])
def test_a_table_cannot_overwrite_another_file(tmp_path, name):
    write_scores(tmp_path, {name: table("T", MODELS, [("a", "b")])})
    with pytest.raises(UserError, match="rename the table"):
        draw_track("segmentation", tmp_path, tmp_path / "t", tmp_path / "f", tmp_path / "part")


@pytest.mark.parametrize(
    "name",
    ["plan.json", "runs/mine.enwiki.1.json", "corpora/wiki50.json", "timings/random.none.json"],
)
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 99, "new": 1}', "format 99.*Upgrade"),
        (b'{"format": 1, "preset": "cp', "damaged"),
        (b"{}", "damaged"),
        (b"\xff\x00", "damaged"),
    ],
)
def test_unreadable_scores_are_named(scores, name, content, message):
    (scores / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        section(scores)


def test_counts_that_do_not_fit_together_are_refused(scores):
    path = scores / "runs/mine.enwiki.1.json"
    edit(path, lambda run: run.update(convention="nltk"))
    with pytest.raises(UserError, match="seeds were not scored alike"):
        section(scores)
    edit(path, lambda run: run["tests"]["wiki50"]["windows"]["pk"].pop())
    with pytest.raises(UserError, match="wiki50 differ in length"):
        section(scores)


def test_no_model_code_is_imported():
    code = "import sys, topicloom.report.segmentation; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [
        m for m in modules if re.match(r"torch|topicloom.*\.(models|baselines|training)", m)
    ]
