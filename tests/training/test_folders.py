import json

import pytest

from topicloom.errors import UserError
from topicloom.training.folders import read_model, writing_model


def save(folder, weights=b"weights"):
    with writing_model(folder, "segmentation", {"name": "tiny"}) as draft:
        (draft / "weights.bin").write_bytes(weights)
    return folder


def test_a_model_replaces_a_model(tmp_path):
    save(save(tmp_path / "model"), b"newer")
    assert read_model(tmp_path / "model", "segmentation")["name"] == "tiny"
    assert (tmp_path / "model/weights.bin").read_bytes() == b"newer"


@pytest.mark.parametrize("holds_a_model", [False, True])
def test_a_users_files_are_never_replaced(tmp_path, holds_a_model):
    if holds_a_model:
        save(tmp_path)
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(UserError, match=r"thesis\.txt"):
        save(tmp_path)
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_a_failed_save_leaves_the_old_model(tmp_path):
    folder = save(tmp_path / "model")
    with pytest.raises(OSError), writing_model(folder, "segmentation", {}):
        raise OSError("No space left on device")
    assert read_model(folder, "segmentation")["name"] == "tiny"
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("weights.bin", "cut", "weights.bin is missing or damaged"),
        ("config.json", "{", "missing or damaged"),
        ("config.json", json.dumps({"format": 99}), "upgrade topicloom"),
        (
            "config.json",
            json.dumps({"format": 1, "track": "linking", "files": {}}),
            "linking model",
        ),
    ],
)
def test_a_bad_folder_is_refused_with_its_cause(tmp_path, file, content, message):
    (save(tmp_path / "model") / file).write_text(content)
    with pytest.raises(UserError, match=message):
        read_model(tmp_path / "model", "segmentation")
