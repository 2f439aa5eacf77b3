import json
import shutil

import numpy as np
import pytest
import yaml
from report.reading import item
from report.synthetic import table, write_scores
from scipy import stats

from topicloom.config import WORKFLOW
from topicloom.report import linking, segmentation
from topicloom.report.segmentation.claims import comparisons
from topicloom.report.tables import Cell


def claim(section, start):
    [found] = [own for own in section.findings.claims if own.statement.startswith(start)]
    return found


def rewrite(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def segmented(folder, **models):
    """Each model's Pk errors in 100 probes, and its hits in 10 boundaries, for 200 documents."""
    planned = table("T", [*models], [("enwiki", "enwiki")])
    write_scores(folder, {"t": planned}, documents=200)
    for model, (errors, hits) in models.items():
        [path] = folder.glob(f"runs/{model}.*")
        run = json.loads(path.read_bytes())
        errors, hits = (np.broadcast_to(own, 200).tolist() for own in (errors, hits))
        run["tests"]["enwiki"]["windows"] = dict(probes=[100] * 200, pk=errors, windowdiff=errors)
        run["tests"]["enwiki"]["boundaries"] = dict(
            gold=[10] * 200, predicted=[10] * 200, hits=hits
        )
        path.write_text(json.dumps(run))
    return segmentation.section(folder)


RANDOM = np.random.default_rng(0)
ERRORS, HITS = RANDOM.integers(10, 60, 200), RANDOM.integers(0, 5, 200)
JITTER = RANDOM.permutation([-3, -1, 1, 3] * 50)


@pytest.mark.parametrize(
    ("shift", "verdict"), [(-1, "Held"), (0, "Undecided"), (1, "Did not hold")]
)
def test_a_segmentation_verdict_follows_the_paired_interval(tmp_path, shift, verdict):
    own = ERRORS + JITTER + shift
    drawn = segmented(tmp_path, cats=(own, HITS), tlt=(ERRORS, HITS))
    found = claim(drawn, "The coherence loss improves")
    assert found.verdict == verdict
    expected = stats.ttest_rel(ERRORS, own).confidence_interval()
    assert found.evidence.gain.interval == pytest.approx(tuple(expected), abs=0.05)
    assert claim(drawn, "TextSeg beats Chen").evidence == "Needs both models scored on Cities"


@pytest.mark.parametrize(("hits", "verdict"), [(0, "Undecided"), (6, "Held")])
def test_a_model_cannot_win_just_by_cutting_less(tmp_path, hits, verdict):
    models = dict(no_boundaries=(20, 0), cats=(25 + JITTER, hits), tlt=(40, HITS))
    assert claim(segmented(tmp_path, **models), "The coherence loss improves").verdict == verdict


def test_claims_name_models_and_corpora_of_the_config():
    config = yaml.safe_load((WORKFLOW / "config.yaml").read_bytes())
    for _, own in comparisons():
        assert {own.model, own.rival} <= config["segmentation"]["models"].keys()
        assert set(own.tests) <= config["corpora"].keys()


def test_the_shipped_models_are_mentioned_only_where_they_stand(tmp_path):
    tables = {name: table("T", ["random", name], [("a", "b")]) for name in ("fast", "textseg")}
    drawn = segmentation.section(write_scores(tmp_path, tables))
    assert "shipped" in item(drawn, "fast").caption
    assert "shipped" not in item(drawn, "textseg").caption


@pytest.fixture
def linked(tmp_path):
    return shutil.copytree(WORKFLOW / "results/reference/scores/cpu/linking", tmp_path / "scores")


@pytest.mark.parametrize(
    ("correct", "verdict"), [(660, "Held"), (640, "Undecided"), (540, "Did not hold")]
)
def test_a_linking_verdict_combines_the_two_intervals(linked, correct, verdict):
    def change(run):
        for model, right, margin in (("topic_graph", correct, 0.03), ("match", 600, 0.04)):
            run["models"][model]["test"] |= {
                "ambiguous": dict(gold=1000, answered=1000, correct=right),
                "ambiguous_interval": [right / 1000 - margin, right / 1000 + margin],
            }

    rewrite(linked / "runs/bible_names.paper.0.json", change)
    found, gain = claim(linking.section(linked), "The topic graph improves"), correct / 10 - 60
    assert found.evidence.gain.interval == pytest.approx((gain - 5, gain + 5))
    assert found.verdict == verdict


@pytest.mark.parametrize(
    ("f1", "verdict"), [(0.82, "Held"), (0.805, "Undecided"), (0.7, "Did not hold")]
)
def test_a_best_setting_must_win_by_a_point(linked, f1, verdict):
    def change(sweeps):
        for alpha, point in sweeps["alphas"].items():
            point["f1"] = {"0.2": f1, "0.4": 0.8}.get(alpha, 0.5)

    rewrite(linked / "sweeps/bible_names.json", change)
    found = claim(linking.section(linked), "F1 is highest at α")
    assert found.verdict == verdict
    assert "against 80.0 at 0.4" in found.evidence.text


def test_an_interval_shows_on_which_side_of_zero_it_ends():
    assert Cell(0.7, interval=(-0.01, 1.4), signed=True).interval_text == "−0.0 to +1.4"
