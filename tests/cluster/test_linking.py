"""The linking rules, in shards, on a corpus in CCKS2020's form."""

import json
import signal

import ccks_like
import pytest

KILLED = -signal.SIGKILL


@pytest.fixture(scope="module")
def linked(site, tiny_bert):
    """It is killed while it encodes, and later finds what it encoded damaged."""
    ccks_like.generate(site.work / "ccks", 400)
    corpus = {"path": "ccks", "shards": 2, "models": ["most_frequent", "topic_graph", "ours"]}
    track = {
        "run": ["ccks2020"],
        "corpora": {"ccks2020": corpus | {"sweeps": False}},
        "matcher": {"encoders": {"zh": str(tiny_bert)}, "training": {"max_steps": 3}},
        "topics": {"passes": 1},
        "linker": {"encoder": str(tiny_bert)},
    }

    def file(name):
        return site.file("whole", name)

    def run(*targets, **more):
        return site.run("whole", f"linking={track}", targets=[*map(file, targets)], **more)

    scores = [f"scores/linking/runs/ccks2020.{family}.0.json" for family in ("paper", "ours")]
    keywords = [f"linking/keywords/ccks2020.{shard}" for shard in range(2)]
    run(*keywords, trap=("ccks2020.1.partial/encoded", 1, "kill -9 0"), status=KILLED)
    assert not file(keywords[1]).exists()
    run(*keywords)
    damaged = file(keywords[0]) / "encoded.jsonl"
    damaged.write_bytes(damaged.read_bytes()[:-2])
    assert "It is now ccks2020.0.damaged" in run("linking/topics/ccks2020.0", status=1)
    run(*scores)
    site.linking_scores = [json.loads(file(name).read_bytes())["models"] for name in scores]
    return site


def test_each_stage_has_a_job_for_each_shard(linked):
    for stage in ("read", "keywords", "tokens", "match", "link"):
        assert len([*linked.file("whole", "logs/linking").glob(f"{stage}/*.log")]) == 2
    assert not [*linked.file("whole", "linking").rglob("*.partial")]


def test_every_mention_is_answered_in_its_place(linked):
    lines = (linked.work / "ccks/dev.json").read_text("utf-8").splitlines()
    mentions = sum(len(json.loads(line)["mention_data"]) for line in lines)
    paper, ours = linked.linking_scores
    for scores in (*paper.values(), *ours.values()):
        assert scores["test"]["typed_nil"]["gold"] == mentions
    assert ours["ours"]["test"]["with_nil"]["correct"] > 0.8 * mentions
