import re
import zlib
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXPECTED, FORMS, Scripted, expecting

from topicloom import Segmenter, UserError, read
from topicloom.documents import Section, Segmented
from topicloom.readers.files import parse
from topicloom.segmentation.keywords import keywords
from topicloom.segmentation.langchain import TopicTextSplitter

scripted = Segmenter(Scripted())
erratic = Segmenter(Scripted(lambda unit: zlib.crc32(ascii(unit).encode()) % 100 / 100))
numbered = Segmenter(Scripted(lambda unit: int(re.search(r"\d\d", unit)[0]) / 100))

PIECES = [
    "Word",
    " word",
    ". ",
    "。",
    "中文",
    "\n",
    "\n\n",
    "\r\n",
    "# H\n",
    "```\n",
    "|a|b|\n|-|-|\n",
]
TEXTS = st.lists(st.sampled_from([*PIECES, " ", "\t", "e\u0301", "😀", " and" * 160]) | st.text())


def texts(segments):
    return [segment.text for segment in segments]


def starts(segments):
    return [segment.start for segment in segments]


@given(TEXTS.map("".join), st.none() | st.integers(1, 80), st.none() | st.integers(1, 6))
def test_segments_tile_the_text_within_the_limits(text, max_chars, count):
    try:
        segments = erratic(text, segments=count, max_chars=max_chars)
    except UserError as error:
        assert f"can't make {count} segments" in str(error)
        return
    assert "".join(texts(segments)) == (text if text.strip() else "")
    assert len(segments) == (count or len(segments))
    for segment in segments:
        assert segment.text == text[segment.start : segment.end]
        assert 0 < len(segment.text) <= (max_chars or len(text))
        assert 0 <= segment.score <= 1
    assert all(first.end == second.start for first, second in pairwise(segments))


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.integers(1, 9), st.integers(50, 150))
def test_count_and_limit_are_refused_only_where_no_cutting_meets_both(lengths, count, max_chars):
    written = [f"It{' goes' * length}. " for length in lengths]
    possible = any(
        all(len("".join(written[a:b])) <= max_chars for a, b in pairwise([0, *cuts, len(written)]))
        for cuts in combinations(range(1, len(written)), count - 1)
    )
    try:
        made = len(erratic("".join(written), segments=count, max_chars=max_chars))
    except UserError:
        made = None
    assert made == (count if possible else None)


def test_the_models_boundaries_and_scores():
    segments = scripted("One is here. Two is here. New things come. Four is here.")
    assert texts(segments) == ["One is here. Two is here. ", "New things come. Four is here."]
    assert [segment.score for segment in segments] == [1, 0.9]


def test_limits_take_the_best_remaining_boundaries():
    text = "".join(f"At {n} ok. " for n in (10, 11, 12, 13, 30, 14, 15, 16, 40, 17, 18, 19))
    assert starts(numbered(text)) == [0]
    assert starts(numbered(text, segments=2)) == starts(numbered(text, max_chars=100)) == [0, 80]
    assert starts(numbered(text, segments=3)) == starts(numbered(text, max_chars=50)) == [0, 40, 80]


def test_a_count_leaves_no_sliver_in_a_conversation():
    scores = [10] * 6 + [45, 44] + [10] * 6 + [30] + [10] * 5
    (chat,) = parse("\n".join(f"{'AB'[n % 2]}: At {s} ok." for n, s in enumerate(scores)), "a.txt")
    assert starts(numbered(chat, segments=3)) == [0, 6 * 13, 14 * 13]
    assert len(numbered(chat, segments=20)) == 20


def test_equal_scores_give_even_segments():
    assert {len(text) for text in texts(scripted("It rains. " * 64, max_chars=200))} == {160}


def test_a_boundary_moves_to_a_nearby_paragraph_break():
    text = "One. Two. Three. Four.\n\n  Five. New six. Seven. Eight. Nine. New ten."
    assert starts(scripted(text)) == [0, text.index("  Five"), text.index("New ten")]


@pytest.mark.parametrize("name", expecting("boundaries_s"))
def test_a_long_pause_decides_between_equals(name):
    first, second = scripted(read(FORMS / name)[0], segments=2)
    assert (first.start_s, first.end_s, second.end_s) == (0, 12, 27.4)
    assert [second.start_s] == EXPECTED[name]["boundaries_s"]


def test_a_cut_inside_a_cue_gets_a_time_inside_it():
    (document,) = parse("1\n00:00:10,000 --> 00:00:30,000\nOld news. New stuff.\n", "a.srt")
    assert [(s.start_s, s.end_s) for s in scripted(document)] == [(10, 20), (20, 30)]


def test_a_turn_keeps_its_speaker_and_the_model_sees_no_names():
    (chat,) = parse("Ann: Tea?\nBob: Yes.\nAnn: New plan.\nBob: Fine.", "a.txt")
    segmenter = Segmenter(Scripted())
    segments = segmenter(chat)
    assert texts(segments) == ["Ann: Tea?\nBob: Yes.\n", "Ann: New plan.\nBob: Fine."]
    assert segmenter.predictor.seen[0].units == ["Tea?", "Yes.", "New plan.", "Fine."]
    assert segments[0].keywords == ["Tea"]


def test_headings_open_segments_and_higher_ones_come_first():
    text = "# A\n\n## B\n\nOne.\n\n### C\n\nTwo. New three.\n\n## D\n\nFour.\n\n## End\n"
    assert starts(scripted(text)) == [0, text.index("### C"), text.index("## D")]
    assert starts(scripted(text, segments=2)) == [0, text.index("## D")]


@pytest.mark.parametrize("max_chars", [None, 40, 93, 94, 95, 96, 120, 200])
def test_code_and_tables_are_cut_only_by_force(max_chars):
    name = "markdown_code_table.md"
    cuts = starts(Segmenter(Scripted(lambda _: 0.9))(read(FORMS / name)[0], max_chars=max_chars))
    assert set(EXPECTED[name]["boundaries_char"]) < set(cuts)
    for start, end in EXPECTED[name]["unbreakable_spans"]:
        forced = max_chars is not None and end - start > max_chars
        assert any(start < cut < end for cut in cuts) == forced


def test_forced_cuts_spare_words():
    text = (FORMS / "no_punctuation_3000.txt").read_text("utf-8")[:2000]
    assert [w for part in texts(scripted(text, max_chars=12)) for w in part.split()] == text.split()


def test_a_long_text_is_scored_in_parts_without_seams():
    segmenter = Segmenter(Scripted())
    segments = segmenter(("New day. " + "It rains. " * 6) * 1000)
    assert starts(segments) == list(range(0, 69_000, 69))
    assert max(len(part.units) for part in segmenter.predictor.seen) <= 2200


def test_lists_and_bad_arguments():
    found = scripted(["", " \n", "One.", "Old one. New one."])
    assert list(map(len, found)) == [0, 0, 1, 2]
    for wrong in (None, b"bytes", [3], FORMS / "empty.txt"):
        with pytest.raises(UserError, match="expected a string"):
            scripted(wrong)
    with pytest.raises(UserError, match="max_chars must be"):
        scripted("One.", max_chars=0)


def test_keywords_set_a_segment_apart():
    text = (FORMS / "one_block.txt").read_text("utf-8")
    bread, bicycle = keywords([text[:315], text[315:]], "en")
    assert bread[0] == "dough"
    assert set(bicycle[:3]) == {"bicycle", "chain", "wheel"}
    common = keywords(["Rome: wine, wine, olives and olives", "wine", "wine", "wine"], "en")
    assert common[0] == ["olives", "Rome", "wine"]


def test_addresses_and_tags_are_no_keywords():
    assert keywords(['<span class="a">bees</span> https://hives.example/x'], "en") == [["bees"]]


def test_keywords_in_german_and_chinese():
    german = "Die Äpfel sind süß, und die „Äpfel“ hängen am Baum – 2024."
    assert keywords([german], "de") == [["Äpfel", "hängen", "süß", "Baum"]]
    chinese = "图书馆今天开门。我在图书馆看书，图书馆很安静。"
    assert keywords([chinese], "en")[0][0] == "图书馆"


@pytest.mark.parametrize("text, word", [("站台号在车票上。", "车票"), ("站臺號在車票上。", "車票")])
def test_chinese_keywords_are_whole_words(text, word):
    assert sorted(keywords([text], "en")[0]) == sorted([text[:2], word])


def test_evaluate_counts_against_the_labels_without_showing_them():
    units = ["a", "b", "c", "d", "New", "f", "g", "h", "i", "j", "k", "l"]
    segmenter = Segmenter(Scripted())
    found = segmenter.evaluate(
        [Segmented("a", units, [Section(0), Section(4), Section(8)])], "nltk"
    )
    assert (found.model.precision, found.model.recall) == (100, 50)
    assert found.model.pk == pytest.approx(found.no_boundaries.pk / 2)
    assert segmenter.predictor.seen[0].sections == []


def test_langchain_chunks_know_their_place():
    text = "New gate. It must stay shut. " * 3
    splitter = TopicTextSplitter(scripted, chunk_size=100)
    chunks = splitter.split_documents(splitter.create_documents([text], [{"source": "a"}])[:1])
    assert chunks[0].metadata["source"] == "a"
    found = [chunk.metadata["start_index"] for chunk in splitter.create_documents([text])]
    assert found == [0, 29, 58]
    assert splitter.split_text(text) == ["New gate. It must stay shut."] * 3
    assert max(map(len, TopicTextSplitter(scripted, chunk_size=12).split_text(text))) <= 12
