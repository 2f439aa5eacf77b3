import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from topicloom.config import WORKFLOW


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(WORKFLOW)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def run(installed, folder, *arguments):
    command = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "run"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    done = subprocess.run(
        [*command, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("preset", ["demo", "cpu", "gpu", "paper"])
def test_the_wheel_plans_every_preset_in_an_empty_folder(installed, tmp_path, preset):
    output = run(installed, tmp_path, "--dry-run", "--config", f"preset={preset}")
    assert str(installed / "topicloom/bundle/Snakefile") in output
    assert "train_segmenter" in output
    assert ("fetch_source" in output) == (preset != "demo")


def test_the_wheel_redraws_the_reference_in_an_empty_folder(installed, tmp_path):
    output = run(installed, tmp_path, "figures", "--config", "preset=reference")
    assert "Report: results/reference/report.html" in output
    assert "TextSeg" in (tmp_path / "results/reference/report.html").read_text("utf-8")
    assert not (tmp_path / "results/downloads").exists()
