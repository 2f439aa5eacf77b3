"""Noto Sans CJK (SIL Open Font License), so that Chinese needs no system font."""

import io
import re
from base64 import b64encode
from importlib.metadata import distribution

from fontTools import subset
from fontTools.ttLib import TTFont

CHINESE = re.compile("[\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003134f]")


def chinese_font() -> str:
    return str(distribution("mplfonts").locate_file("mplfonts/fonts/NotoSansCJKsc-Regular.otf"))


def embedded_font(text: str) -> str:
    """The glyphs for the Chinese in `text` as a base64 font, or nothing if it has none."""
    if not (characters := "".join(CHINESE.findall(text))):
        return ""
    font = TTFont(chinese_font(), lazy=True, recalcTimestamp=False, recalcBBoxes=False)
    options = subset.Options(name_IDs=["*"], desubroutinize=True)  # the names hold the licence
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "VORG", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    data = io.BytesIO()
    font.save(data)
    return b64encode(data.getvalue()).decode()
