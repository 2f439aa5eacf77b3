"""What our own models read, against slow and plain ways to the same numbers."""

import re

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from topicloom.documents import Section, Segmented
from topicloom.segmentation.own import lessons
from topicloom.segmentation.own.cues import CUES, read_units
from topicloom.segmentation.own.head import Head
from topicloom.segmentation.own.settings import FastSettings
from topicloom.segmentation.own.words import PADDING, UNKNOWN, Lexicon, Words


@given(st.lists(st.text("abÄß7 \n\xa0.,“茶叶。🌲", max_size=25), min_size=1, max_size=5))
def test_words_are_those_of_a_pattern(units):
    expected = [re.findall(r"[abÄß7]+|\S", unit) for unit in units]
    words = Words.of(units)
    lengths = np.where(words.ideographs, 1, words.lengths)
    found = [words.text[at : at + size] for at, size in zip(words.starts, lengths, strict=True)]
    assert found == [word for unit in expected for word in unit]
    assert words.counts.tolist() == list(map(len, expected))


def test_a_word_goes_by_its_first_letters_or_else_by_its_stem():
    known = Words.of(["photograph", "photo", "über", "茶叶", "茶"])
    firsts = known.counts.cumsum() - known.counts
    lexicon = Lexicon(np.pad(known.keys[firsts], (2, 0)))
    rows = lexicon.rows(Words.of(["PHOTOGRAPHY photon Über phot", "", "茶叶茶杯"]), 5)
    assert rows.tolist() == [
        [2, 3, 4, UNKNOWN, PADDING],
        [PADDING] * 5,
        [5, UNKNOWN, 6, UNKNOWN, PADDING],
    ]


UNITS = st.lists(st.sampled_from(["oven", "flour", "wheel", "a", "."]), max_size=3).map(" ".join)


@given(st.lists(st.lists(UNITS, min_size=1, max_size=40), min_size=1, max_size=3))
def test_chains_are_the_links_between_uses_of_a_word(documents):
    expected = []
    for units in documents:
        back, ahead, over = np.zeros((3, len(units), 9))
        for word in ("oven", "flour", "wheel"):
            uses = [at for at, unit in enumerate(units) for each in unit.split() if each == word]
            back[uses[:1], 8] += 1
            ahead[uses[-1:], 8] += 1
            for one, other in zip(uses, uses[1:], strict=False):  # noqa: RUF007
                span = sum(other - one > limit for limit in (0, 1, 2, 4, 8, 16, 32))
                ahead[one, span] += 1
                back[other, span] += 1
                over[one + 1 : other + 1, span] += 1
        expected.append(np.stack([back, ahead, over], 1))
    cues = read_units([Segmented("", units) for units in documents])[1]["cues"]
    found = cues[:, :81].reshape(-1, 3, 3, 9)[:, :, 0] ** 2
    np.testing.assert_allclose(found, np.concatenate(expected), atol=1e-4)


def test_a_document_is_read_the_same_whatever_lies_beside_it():
    torch.manual_seed(0)
    head = Head(6, FastSettings(width=8)).eval()
    sizes = [1, 70, 5]
    units, cues = torch.randn(76, 6), torch.randn(76, CUES)
    before = torch.cat([torch.arange(size) for size in sizes])
    after = torch.cat([torch.arange(size).flip(0) for size in sizes])
    inputs = units, cues, before, after
    alone = [head(*own) for own in zip(*(each.split(sizes) for each in inputs), strict=True)]
    torch.testing.assert_close(head(*inputs), torch.cat(alone))


def about(subject, units):
    return [f"The {subject}, {subject} and {subject}." for _ in range(units)]


def test_boundaries_stay_with_their_text_in_every_form():
    documents = [
        Segmented(word, about(word, 30), [Section(0)]) for word in ("oven", "bike", "star")
    ]
    for seed in range(200):
        rng = np.random.default_rng(seed)
        lesson = lessons.in_any_form(lessons.glued(documents, rng), rng)
        subjects = [set(re.findall("oven|bike|star", unit)) for unit in lesson.units]
        for (start, end), following in zip(lesson.spans, [*lesson.starts[1:], None], strict=True):
            inner = subjects[start + 1 : end - 1]  # a run of words may straddle a boundary
            assert len(set().union(*inner)) <= 1
            if following and inner and subjects[following + 1 : following + 2]:
                assert subjects[following + 1] != inner[0]


def test_a_meeting_by_sentence_keeps_its_turns_and_topics():
    meeting = Segmented(
        "m", ["Hi {vocalsound} all . Ready ?", "Yes .", "Next : cost ."], [Section(0), Section(2)]
    )
    found = lessons.by_sentence(meeting)
    assert found.units == ["Hi all.", "Ready?", "Yes.", "Next : cost."]
    assert (found.starts, found.paragraphs) == ([0, 3], [0, 2, 3])
