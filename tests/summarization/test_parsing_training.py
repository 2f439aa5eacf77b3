from dataclasses import replace
from random import Random

import pytest
import torch
from safetensors.torch import save_file

from topicloom.corpora.treebanks import read_conllu, read_gum, text_of
from topicloom.errors import UserError
from topicloom.summarization.coreference.evaluation import coreference_rows
from topicloom.summarization.coreference.ranker import Ranker
from topicloom.summarization.coreference.resolver import Resolver
from topicloom.summarization.coreference.settings import CoreferenceSettings, RankerSettings
from topicloom.summarization.parsing.chat_style import chat_copy
from topicloom.summarization.parsing.evaluation import parsing_row, parsing_rows
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.parsing.settings import CompactSettings, ParsingSettings
from topicloom.summarization.parsing.training import train_compact

TREEBANK = """\
# newdoc id = GUM_vlog_dog
# newpar
# speaker = Ann
1-2 Tom's _ _ _ _ _ _ _ _
1 Tom _ PROPN NNP Number=Sing 3 nmod:poss _ Entity=(1(2
2 's _ PART POS _ 1 case _ Entity=2)
3 dog _ NOUN NN Number=Sing 4 nsubj _ Entity=1)
4 left _ VERB VBD _ 0 root _ SpaceAfter=No
4.1 left _ VERB VBD _ _ _ _ _
5 . _ PUNCT . _ 4 punct _ _

1 It _ PRON PRP Person=3 2 nsubj _ Entity=(1)
2 bit _ VERB VBD _ 0 root _ _
3 him _ PRON PRP Person=3 2 obj _ Entity=(2)|SpaceAfter=No
4 . _ PUNCT . _ 2 punct _ _
"""
CONLLU = "\n".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in TREEBANK.split("\n")
)


@pytest.fixture
def document(tmp_path):
    (tmp_path / "dog.conllu").write_text(CONLLU, newline="\r\n")
    return next(read_conllu(tmp_path / "dog.conllu"))


def test_reading_conllu(document):
    turns = [(turn.speaker, turn.text) for turn in document.turns]
    assert turns == [("Ann", "Tom's dog left."), ("", "It bit him.")]
    assert [word.head for word in document.sentences[0].words] == [2, 0, 3, -1, 3]
    entities = {id: [mention.text for mention in own] for id, own in document.entities.items()}
    assert entities == {"1": ["Tom's dog", "It"], "2": ["Tom's", "him"]}


def test_a_bad_row_is_named(tmp_path):
    (tmp_path / "bad.conllu").write_text("# text = Hi\n1\tHi\n")
    with pytest.raises(UserError, match=r"bad\.conllu:2: expected the ten columns"):
        list(read_conllu(tmp_path / "bad.conllu"))


def test_only_the_asked_split_and_genres_are_read(tmp_path):
    (tmp_path / "dep").mkdir()
    for name in ("GUM_news_a", "GUM_news_b", "GUM_fiction_c", "GUM_reddit_d"):
        (tmp_path / "dep" / f"{name}.conllu").write_text(CONLLU.replace("GUM_vlog_dog", name))
    splits = "#\n## test\n* GUM_news_b\n## train\n* GUM_news_a\n* GUM_fiction_c\n* GUM_reddit_d\n"
    (tmp_path / "splits.md").write_text(splits)
    assert [d.id for d in read_gum(tmp_path, "train", ["news"])] == ["GUM_news_a"]
    assert [d.id for d in read_gum(tmp_path, "train")] == ["GUM_fiction_c", "GUM_news_a"]


def test_chat_copies_keep_the_tree(document):
    random, seen = Random(0), set()
    for _ in range(100):
        words = chat_copy(document.sentences[0].words, random)
        seen.add(text_of(words))
        arcs = {(w.deprel, words[w.head].upos) for w in words if w.head >= 0}
        assert arcs - {("discourse", "VERB")} == {
            ("nmod:poss", "NOUN"),
            ("case", "PROPN"),
            ("nsubj", "VERB"),
        }
    assert {"toms dog left", "Tom's dog left"} <= seen


def test_one_wrong_label_in_nine(document):
    first, second = document.sentences
    wrong = replace(second, words=[replace(second.words[0], deprel="obj"), *second.words[1:]])
    measures = parsing_row("", "ours", [(document, [first, wrong])]).measures
    assert (measures["UAS"], measures["LAS"]) == pytest.approx((100, 800 / 9))


def test_trained_models_load_and_know_their_data(document, tmp_path):
    words = ["tom", "dog", "left", "it", "bit", "him"]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    save_file({"word_embeddings.weight": torch.eye(6)}, tmp_path / "model.safetensors")
    steps = dict(tokenizer_steps=2, rough_tagger_steps=30, tagger_steps=30, parser_steps=100)
    settings = CompactSettings(vector_size=4, hidden_size=16, **steps)
    train_compact([document] * 5, tmp_path, settings, 0, tmp_path / "models")
    parser = Parser(ParsingSettings(models=str(tmp_path / "models")))
    baseline, given, *_ = parsing_rows(parser, "tiny", [document])
    assert baseline.measures["LAS"] < 20
    assert given.measures["LAS"] > 70


def test_a_trained_ranker_loads_and_knows_its_data(document, tmp_path):
    ranker = Ranker.train([document] * 40, [document.sentences] * 40, RankerSettings(trees=40), 0)
    ranker.save(tmp_path)
    resolver = Resolver(CoreferenceSettings(ranker=str(tmp_path)))
    rows = coreference_rows(resolver, "tiny", [(document, document.sentences)])
    assert [row.measures["CoNLL F1"] for row in rows] == [0, 0, 100]
