from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from topicloom.documents import Link, Turn
from topicloom.summarization.isolation import isolated
from topicloom.summarization.names import StandIns
from topicloom.summarization.settings import TopicSettings
from topicloom.summarization.structures import Structure, Triple
from topicloom.summarization.transcripts import line, parts, topic_starts

PHRASES = [
    "Yes.",
    "We could meet at six.",
    "why not",
    "😀😀😀😀😀😀",
    "x" * 90,
    "好的。",
    "\n",
    " ",
]
TURNS = st.builds(
    Turn, st.sampled_from(["Ann", "Bo Li", ""]), st.lists(st.sampled_from(PHRASES)).map(" ".join)
)
COOKING = [
    "Let's bake the bread with rye flour and fresh yeast.",
    "The dough needs more flour, and the yeast needs warm water.",
    "Knead the dough, then let the bread rise near the oven.",
    "I will heat the oven and bake the loaf for an hour.",
]
FOOTBALL = [
    "Did you see the football match at the stadium yesterday?",
    "The striker scored two goals and the team won the match.",
    "The referee gave the goalkeeper a red card in that match.",
    "Our team plays the league final at the stadium next season.",
]


def size(turns):
    return len("\n".join(map(line, turns)).encode())


def said(turns):
    return [(turn.speaker, letter) for turn in turns for letter in "".join(turn.text.split())]


@settings(max_examples=60)
@given(st.lists(TURNS, min_size=1, max_size=12), st.integers(40, 400))
def test_parts_fit_the_window_and_lose_nothing(turns, window):
    found = parts(turns, Structure(), size, window)
    assert all(size(part.turns) <= window for part in found)
    assert said(turn for part in found for turn in part.turns) == said(turns)


@settings(max_examples=40)
@given(st.lists(TURNS, min_size=1, max_size=12))
def test_topics_open_at_turns(turns):
    (starts,) = topic_starts([turns], TopicSettings(turns_per_segment=2))
    assert starts[0] == 0
    assert starts == sorted(set(starts))
    assert starts[-1] < len(turns)
    assert len(starts) == max(round(sum(bool(turn.text.strip()) for turn in turns) / 2), 1)


def test_a_long_dialogue_is_cut_where_the_topic_changes_and_keeps_its_structure():
    turns = [Turn("AB"[n % 2], text) for n, text in enumerate(COOKING * 2 + FOOTBALL * 3)]
    links = [Link(n - 1, n, "Comment") for n in range(1, len(turns))]
    structure = Structure([Triple(9, "the striker", "scored", "two goals")], links, [0, 8, 12])
    first, second = parts(turns, structure, size, size(turns) * 3 // 4)
    assert (first.turns, second.turns) == (turns[:8], turns[8:])
    assert first.structure == Structure([], links[:7], [0])
    assert second.structure == Structure(
        [Triple(1, "the striker", "scored", "two goals")], links[:11], [0, 4]
    )


class AsciiTokenizer:
    unk_token_id = 0

    def __call__(self, text, **options):
        return SimpleNamespace(input_ids=[int(letter.isascii()) for letter in text])


def test_names_that_the_model_cannot_spell_come_back():
    turns = [Turn("Łukasz Nowak", "Hi Alex"), Turn("王伟", "Hi Łukasz!"), Turn("Bo", "Hi 王伟")]
    names = StandIns(turns, AsciiTokenizer())
    assert list(map(line, names.put_in(turns))) == [
        "Sam: Hi Alex",
        "Jordan: Hi Sam!",
        "Bo: Hi Jordan",
    ]
    assert (
        names.take_out("Sam's friend Jordan met Samuel.")
        == "Łukasz Nowak's friend 王伟 met Samuel."
    )


@given(st.lists(st.integers(-3, 3)))
def test_a_failure_stays_with_its_owner(numbers):
    found = isolated(lambda some: [6 // number for number in some], numbers)
    expected = [6 // number if number else ZeroDivisionError for number in numbers]
    assert [each if isinstance(each, int) else type(each) for each in found] == expected
