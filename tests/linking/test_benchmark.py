import csv
import json

import pytest
from samples import entities_in

from topicloom.corpora.shards import Shard
from topicloom.errors import UserError
from topicloom.linking.benchmark import (
    answers,
    cases,
    data,
    encoding,
    matching,
    ours,
    preparing,
    relatedness,
    scale,
    scoring,
    sweeps,
)
from topicloom.linking.linker import Linker
from topicloom.linking.scores import Plan
from topicloom.linking.settings import MODELS, LinkingSettings
from topicloom.provenance import write_scores
from topicloom.report.linking import section
from topicloom.report.sections import draw_track
from topicloom.settings import validated

FILES = ["runs/paper.json", "runs/ours.json", "sweeps/sample.json", "cases/sample.json"]


def run_every_job(folder, root, encoder, linker, total):
    """With one tiny matcher in all roles, and each stage in `total` shards."""
    corpus, matcher, topics, trained = (folder / name for name in ("corpus", "m", "t", "o"))
    run = dict(
        preset="test", seed=0, corpus="sample", label="Sample", stands_in_for="", device="cpu"
    )
    run |= dict(topics=dict(keywords=12, topics=6, passes=3), graph={}, linker=linker.model_dump())
    run |= dict(sweeps=dict(topics=[1, 6], keywords=[2, 12], alphas=[0, 0.2], long_graphs=1))
    own = dict(layers=1, max_tokens=32, training=dict(max_steps=3, evaluations=1))
    run |= dict(name="bert", encoder=str(encoder), settings=own, max_tokens=32, dev=True, sample=5)
    paper, our = run | {"models": [*MODELS][:-3]}, run | {"models": [*MODELS][-3:]}

    def shared(stage, job):
        targets = [folder / f"{stage}.{number}" for number in range(total)]
        for number, target in enumerate(targets):
            job(Shard(number, total), target)
        return targets

    read = shared("read", lambda *own: preparing.read_shard(root, 0, *own)) if total > 1 else ()
    preparing.prepare("folder", root, 0, corpus, read)
    gists = shared("gists", lambda *own: encoding.extract_keywords(corpus, *own))
    tokens = shared("tokens", lambda *own: encoding.tokenize_descriptions(run, corpus, *own))
    relatedness.fit_topics(run, corpus, gists, topics)
    matching.train_matcher(run, corpus, tokens, folder / "checkpoint", matcher)
    ours.train_ours(our, corpus, gists, matcher, trained)
    matches = shared(
        "matches",
        lambda s, to: matching.match_candidates(run | {"shard": s}, corpus, tokens, matcher, to),
    )
    links = shared("links", lambda s, to: ours.link_texts(our | {"shard": s}, corpus, trained, to))
    swept = shared(
        "swept", lambda s, to: sweeps.sweep(run | {"shard": s}, corpus, gists, matches, to)
    )

    scores, matched = folder / "scores", dict.fromkeys(filter(None, MODELS.values()), matches)
    scoring.score_paper(paper, corpus, gists, topics, matched, scores / FILES[0])
    answers.score_ours(run, corpus, links, scores / FILES[1])
    sweeps.join_sweeps(run, swept, scores / FILES[2])
    cases.find_cases(run, corpus, gists, topics, matches, scores / FILES[3])
    labels = {"sample": "Sample", "ccks2020": "CCKS2020"}
    plan = Plan(preset="test", description="", corpora=labels, missing=["ccks2020"], files=FILES)
    write_scores(plan, scores / "plan.json")
    return scores


@pytest.fixture(scope="module", autouse=True)
def in_float32():
    """In bfloat16, a logit depends a little on its batch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
        yield


@pytest.fixture(scope="module")
def scores(tmp_path_factory, sample, tiny_bert, settings):
    return run_every_job(tmp_path_factory.mktemp("whole"), sample, tiny_bert, settings, 1)


def untimed(file):
    def kept(record):
        return {key: value for key, value in record.items() if "seconds" not in key}

    return json.loads(file.read_bytes(), object_hook=kept)


def test_scores_are_the_same_however_the_work_is_divided(
    scores, tmp_path, sample, tiny_bert, settings, monkeypatch
):
    """Some of these shards have no setting to sweep, and each set is read in many batches."""
    monkeypatch.setattr(data, "_ROWS_AT_ONCE", 10)
    divided = run_every_job(tmp_path / "50% of ?#文件", sample, tiny_bert, settings, 5)
    for name in FILES:
        assert untimed(divided / name) == untimed(scores / name)


def test_the_workflow_scores_our_linker_as_a_user_would(scores, sample, settings):
    kb, found = sample / "kb.json", json.loads((scores / FILES[1]).read_bytes())["models"]
    trained = Linker.train(sample / "train.json", sample / "dev.json", kb=kb, settings=settings)
    for model, own in {
        "ours": trained,
        "ours_unlabelled": Linker.load(kb=kb, settings=settings),
    }.items():
        assert (
            own.evaluate(sample / "test.json").model.model_dump(mode="json") == found[model]["test"]
        )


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
