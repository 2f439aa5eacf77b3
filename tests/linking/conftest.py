from pathlib import Path

import pytest

import topicloom.corpora.linking
from topicloom.linking.settings import LinkerSettings, TopicSettings


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLOOM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "indexes"


@pytest.fixture(scope="session")
def forms():
    return Path(__file__).parents[1] / "forms"


@pytest.fixture(scope="session")
def sample():
    return Path(topicloom.corpora.linking.__file__).parent / "sample"


@pytest.fixture(scope="session")
def settings(tiny_bert):
    """The tiny encoder finds all texts alike, so these tests exercise the other evidence."""
    return LinkerSettings(encoder=str(tiny_bert), topics=TopicSettings(topics=4, passes=2))
