import warnings

import matplotlib
import numpy as np
from PIL import Image

from topicloom.report.figures import Figure, write_figure


def labelled(text):
    def draw(canvas):
        axes = canvas.subplots()
        axes.plot([1, 2], [3, 4])
        axes.set_title(text)

    return Figure("f", "", "", draw, height=1.5)


def drawn(text, folder):
    folder.mkdir()
    write_figure(labelled(text), folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_bytes_depend_on_neither_the_date_nor_the_users_style(tmp_path, monkeypatch):
    first = drawn("主题 $\\unknown$", tmp_path / "a")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000")
    with matplotlib.rc_context({"figure.facecolor": "red", "text.usetex": True}):
        assert drawn("主题 $\\unknown$", tmp_path / "b") == first
    assert set(first) == {"f.pdf", "f.png", "f.txt"}


def test_chinese_has_glyphs(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # how matplotlib reports a missing glyph
        drawn("主题", tmp_path / "a")
        drawn("分割", tmp_path / "b")
    first, second = (np.asarray(Image.open(tmp_path / n / "f.png").convert("L")) for n in "ab")
    assert (first != second).any()
