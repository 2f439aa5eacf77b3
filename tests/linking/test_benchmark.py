import csv
import json

import pytest

from topicloom.corpora.linking.prepare import prepare
from topicloom.corpora.linking.store import entities_in
from topicloom.errors import UserError
from topicloom.linking.benchmark import cases, matching, ours, scale, scoring, sweeps
from topicloom.linking.scores import Plan
from topicloom.linking.settings import MODELS, LinkingSettings
from topicloom.provenance import write_scores
from topicloom.report.linking import section
from topicloom.report.sections import draw_track
from topicloom.settings import validated

FILES = ["runs/paper.json", "runs/ours.json", "sweeps/sample.json", "cases/sample.json"]


@pytest.fixture(scope="module")
def scores(tmp_path_factory, tiny_bert, settings):
    """Every job, on the sample, with one tiny matcher in all roles."""
    folder = tmp_path_factory.mktemp("benchmark")
    corpus, matcher, scores = folder / "corpus", folder / "matcher", folder / "scores"
    run = dict(
        preset="test", seed=0, corpus="sample", label="Sample", stands_in_for="", device="cpu"
    )
    run |= dict(topics=dict(topics=6, passes=3), graph={}, linker=settings.model_dump())
    run |= dict(sweeps=dict(topics=[1, 6], keywords=[2, 12], alphas=[0, 0.2], long_graphs=1))
    own = dict(
        layers=1, max_tokens=32, fill_negatives=False, training=dict(max_steps=3, evaluations=1)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("topicloom.provenance.processor", lambda: "a CPU")
        for module in (matching, ours):
            patch.setattr(module, "describe_device", lambda _: "a CPU")
        prepare("sample", None, 0, corpus)
        training = dict(name="bert", encoder=str(tiny_bert), settings=own, dev=True, sample=5)
        matching.train_matcher(run | training, corpus, folder / "checkpoint", matcher)
        matchers = dict.fromkeys(filter(None, MODELS.values()), matcher)
        scoring.score_paper(run | {"models": [*MODELS][:-3]}, corpus, matchers, scores / FILES[0])
        ours.score_ours(run | {"models": [*MODELS][-3:]}, corpus, matchers, scores / FILES[1])
        sweeps.sweep(run, corpus, matcher, scores / FILES[2])
        cases.find_cases(run, corpus, matcher, scores / FILES[3])
    labels = {"sample": "Sample", "ccks2020": "CCKS2020"}
    plan = Plan(preset="test", description="", corpora=labels, missing=["ccks2020"], files=FILES)
    write_scores(plan, scores / "plan.json")
    return scores


def test_sweeps_agree_where_they_cross(scores):
    found = json.loads((scores / FILES[2]).read_bytes())
    assert found["topics"]["6"] == found["keywords"]["12"] == found["variants"]["text_rank"]
    assert found["alphas"]["0.2"]["f1"] == found["topics"]["6"]["f1"]


def test_the_bold_choice_holds_each_mentions_heaviest_node(scores):
    case = json.loads((scores / FILES[3]).read_bytes())["graph"]
    first = 0
    for nodes, best in zip(case["nodes"], case["best"], strict=True):
        weights = [node["link"] - 0.8 * node["match"] for node in nodes]
        assert weights[best - first] == pytest.approx(max(weights), abs=1e-3)
        first += len(nodes)


def test_the_report_has_the_papers_tables_and_figures(scores, tmp_path):
    draw_track("linking", scores, tmp_path / "tables", tmp_path / "figures", tmp_path / "part.json")
    names = {item.name.partition("_")[0] for item in section(scores).items}
    assert names >= {f"table{n}" for n in range(1, 5)} | {f"figure{n}" for n in range(3, 8)}
    with (tmp_path / "tables" / "table1_sample.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["Model"] == "Ours")
    counts = json.loads((scores / FILES[1]).read_bytes())["models"]["ours"]["test"]["without_nil"]
    assert float(row["R"]) == pytest.approx(100 * counts["correct"] / counts["gold"], abs=0.06)
    assert "linking.corpora.ccks2020.path" in (tmp_path / "tables" / "overview.md").read_text(
        "utf-8"
    )


def test_the_generated_knowledge_base_is_shaped_like_ccks2020s(tmp_path):
    text = scale.generate(tmp_path / "kb.json", 500, 0)
    entities = entities_in(tmp_path / "kb.json")
    assert len(entities) == 500 and len({entity.name for entity in entities}) == 430
    assert 850 < (tmp_path / "kb.json").stat().st_size / 500 < 1300
    assert entities[0].name in text


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"corpora": {"a": {"models": ["text_rn"]}}}, "Did you mean 'text_rnn'"),
        ({"corpora": {"bible": {}}, "run": ["bibel"]}, "Did you mean 'bible'"),
        ({"corpora": {"a": {"matcher": {"layer": 1}}}}, "Did you mean 'layers'"),
        ({"corpora": {"a": {"source": "nilel"}}}, "Did you mean 'nil_el'"),
    ],
)
def test_misspelt_settings_are_refused(values, message):
    with pytest.raises(UserError, match=message):
        validated(LinkingSettings, values)
