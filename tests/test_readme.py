import doctest
import re
from pathlib import Path

import pytest

from topicloom import UserError
from topicloom.encoders.pretrained import load_config
from topicloom.linking.settings import LinkerSettings
from topicloom.summarization.settings import FLAN

ROOT = Path(__file__).parents[1]


def test_the_examples_print_what_they_show(monkeypatch, tmp_path):
    for model in (LinkerSettings().encoder, FLAN):
        try:
            load_config(model)
        except UserError:
            pytest.skip("needs Hugging Face")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("TOPICLOOM_CACHE", str(tmp_path))
    result = doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8")
    assert (result.attempted, result.failed) == (7, 0)


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
