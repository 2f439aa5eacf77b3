import pytest
from report.synthetic import table, write_scores

from topicloom.errors import UserError
from topicloom.report.publishing import publish


def tree(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def run(tmp_path):
    scores, reference = tmp_path / "scores", tmp_path / "reference"
    write_scores(scores / "segmentation", {"t": table("T", ["random", "new"], [("a", "b")])})
    write_scores(reference / "segmentation", {"t": table("T", ["old"], [("a", "b")])})
    (reference / "linking").mkdir()
    (reference / "linking/kept.json").write_text("{}")
    return {"segmentation": [str(path) for path in scores.rglob("*.json")]}, scores, reference


def test_a_track_is_replaced_and_the_others_are_kept(run):
    files, scores, reference = run
    expected = tree(scores) | {"linking/kept.json": b"{}"}
    (scores / "segmentation/runs/stale.a.0.json").write_text("{}")
    publish(files, scores, reference)
    assert tree(reference) == expected


def test_damaged_scores_replace_nothing(run):
    files, scores, reference = run
    before = tree(reference)
    (scores / "segmentation/runs/new.a.0.json").write_text("{")
    with pytest.raises(UserError, match="damaged"):
        publish(files, scores, reference)
    assert tree(reference) == before


def test_a_failed_copy_replaces_nothing(run):
    files, scores, reference = run
    before = tree(reference)
    files["segmentation"].append(str(scores / "segmentation/vanished.json"))
    with pytest.raises(FileNotFoundError):
        publish(files, scores, reference)
    assert tree(reference) == before
