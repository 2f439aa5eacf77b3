import json
import string
from statistics import fmean

import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from topicloom.summarization.metrics import rouge

SAMPLE = "Anna Małgosia's runs running ran cats the to 5pm e-mail fiancé U.S <file_gif>"
lines = st.lists(st.lists(st.sampled_from(SAMPLE.split()), max_size=8).map(" ".join), max_size=3)
texts = lines.map("\n".join) | st.text(string.ascii_letters + string.digits + " ,_'\n")


@given(texts, texts)
def test_english_scores_as_in_rouge_score(summary, reference):
    ours = rouge([summary], [[reference]]).model_dump()
    theirs = RougeScorer(list(ours), use_stemmer=True).score(reference, summary)
    assert ours == {name: [round(100 * score.fmeasure, 2)] for name, score in theirs.items()}


@pytest.mark.parametrize(
    ("text", "half"),
    [
        ("小明明天开会", "小明明天吃饭"),
        ("あしたアンナがくる", "あしたケンがいく"),
        ("내일 안나가 온다", "내일 안나가 간다"),
        ("Анна придёт завтра", "Анна придёт сегодня"),
        ("Η Άννα έρχεται", "Η Άννα φεύγει"),
        ("आना कल आएगी", "आना कल जाएगी"),
        ("آنا ستأتي غدا", "آنا ستأتي اليوم"),
        ("แอนนาจะมาพรุ่งนี้", "แอนนาจะไปวันนี้"),
    ],
)
def test_every_script_is_scored(text, half):
    for same, similar, other in rouge([text, half, "Hi"], [[text]] * 3).model_dump().values():
        assert other == 0 < similar < same == 100


def test_chinese_is_scored_by_character_and_a_hindi_word_keeps_its_vowels():
    scores = rouge(["我用iPhone开会", "किताब"], [["他用ｉＰｈｏｎｅ开会"], ["कातिब"]])
    assert scores.rouge1 == [80, 0]
    assert scores.rouge2 == [75, 0]


@pytest.mark.parametrize(
    ("one", "other"), [("Ann is late. ", "Bob waits outside! "), ("安娜迟到。", "鲍勃等待。")]
)
def test_lsum_forgives_the_order_of_sentences(one, other):
    scores = rouge([one + other], [[other + one]])
    assert (scores.rougeL, scores.rougeLsum) == ([50], [100])


def test_references_are_averaged_and_no_summary_scores_zero():
    assert rouge(["a b", ""], [["a b", "c d"], ["a b"]]).rouge1 == [50, 0]


def test_the_published_bart_output_gets_its_known_scores(raw_corpus, tmp_path):
    with py7zr.SevenZipFile(raw_corpus("samsum") / "corpus.7z") as archive:
        archive.extract(tmp_path, ["test.json"])
    dialogues = json.loads((tmp_path / "test.json").read_bytes())
    output = raw_corpus("samsum_outputs") / "src/baseline/test_generations.txt"
    scores = rouge(output.read_text("utf-8").splitlines(), [[d["summary"]] for d in dialogues])
    means = [round(fmean(values), 2) for values in scores.model_dump().values()]
    assert means == [48.95, 23.43, 39.99, 45.11]
