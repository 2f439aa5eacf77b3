import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import entities_in

from topicloom import Linker, UserError, read
from topicloom.linking import cascade, index, learning
from topicloom.linking.review import Review
from topicloom.linking.settings import LinkerSettings, MatcherSettings
from topicloom.linking.similarity import Similarity
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import passages_in

TWINS = [Entity("a", "Kestrel", description="twin"), Entity("b", "Kestrel", description="twin")]


def ids(mentions):
    return [mention.id for mention in mentions]


def labelled(text, name, gold, **more):
    start = text.index(name)
    return {
        "text": text,
        "mentions": [{"start": start, "end": start + len(name), "id": gold, **more}],
    }


@pytest.fixture(scope="module")
def linker(sample, settings):
    return Linker.load(kb=entities_in(sample / "kb.json"), settings=settings)


@pytest.fixture
def unrelated(monkeypatch):
    """An encoder that finds no text like any description."""
    monkeypatch.setattr(
        Similarity, "__call__", lambda _, asked, *rest: [np.zeros(len(q.candidates)) for q in asked]
    )


def test_the_forms_mentions_with_the_real_encoder(forms, monkeypatch):
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(LinkerSettings().encoder, "model.safetensors")
    if not isinstance(weights, str):
        pytest.skip("needs the default encoder in the Hugging Face cache")
    linker = Linker.load(
        kb=forms / "kb.xlsx", settings=LinkerSettings(encoder=str(Path(weights).parent))
    )
    expected = json.loads((forms / "expected.json").read_bytes())
    lines = expected.get("files", expected)["mentions.txt"]["lines"]
    for line, mentions in zip(lines, linker([line["text"] for line in lines]), strict=True):
        links = [
            {"start": m.start, "end": m.end, "text": m.text, "id": m.id} for m in mentions if m.id
        ]
        assert links == line["mentions"]


def test_descriptions_and_neighbours_decide_without_labels(linker, sample, unrelated):
    scores = linker.evaluate(sample / "train.json")
    assert scores.model.ambiguous.precision > 0.8 > 0.6 > scores.random.ambiguous.precision


@given(
    st.lists(
        st.sampled_from(["苹果", "李娜", "雷軍", "，", " ", "a", "🎻", "\n", "\ud800", "手机"]),
        max_size=8,
    )
)
def test_any_text_gives_slices_and_probabilities(linker, pieces):
    text = "".join(pieces)
    for mention in linker(text):
        scores = {candidate.id: candidate.score for candidate in mention.candidates}
        assert text[mention.start : mention.end] == mention.text
        assert [*scores.values()] == sorted(scores.values(), reverse=True)
        assert mention.score == pytest.approx(
            scores.get(mention.id, 1 - sum(scores.values())), abs=1e-3
        )


def test_a_batch_gives_each_text_its_own_result(linker, tmp_path, unrelated):
    texts = ["雷军说小米要学苹果", "", "小米粥和苹果"]
    (tmp_path / "a.txt").write_text(texts[0], "utf-8")
    assert linker(texts) == [linker(text) for text in texts]
    assert linker(read(tmp_path / "a.txt")) == linker(texts[:1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("一只云雀在麦田上空鸣叫", None),
        ("云雀的电池续航不够", "drone"),
        ("We saw a kestrel there.", None),
        ("the kestrel server runs database queries.", "db"),
        ("We saw Kestrel there.", "db"),
        ("Tell us about the database.", None),
    ],
)
def test_an_ordinary_word_needs_support_even_with_one_candidate(
    settings, unrelated, text, expected
):
    kb = [
        Entity("drone", "云雀X1", ("云雀",), description="喷洒无人机，电池续航四十分钟"),
        Entity("db", "Kestrel", ("US",), description="A database server that runs queries."),
    ]
    (mention,) = Linker.load(kb=kb, settings=settings)(text)
    assert mention.id == expected and len(mention.candidates) == 1


def test_priors_come_from_the_column_the_order_given_or_labels_but_not_rows(settings):
    def link(kb, text="We met Kestrel"):
        return Linker.load(kb=kb, settings=settings)(text)

    assert link(TWINS) == link(TWINS[::-1])
    assert len({candidate.score for candidate in link(TWINS)[0].candidates}) == 1
    for best, other in ("ab", "ba"):
        assert ids(link([replace(e, prior=9 if e.id == best else 1) for e in TWINS])) == [best]
        assert ids(
            link(TWINS, labelled("We met Kestrel", "Kestrel", other, candidates=[best, other]))
        ) == [best]
        trained = Linker.train(
            [labelled("Hi Kestrel", "Kestrel", best)], kb=TWINS, settings=settings
        )
        assert ids(trained("We met Kestrel")) == [best]


def test_labels_teach_new_names(settings):
    trained = Linker.train(
        [labelled(f"{n} Kes", "Kes", "b") for n in range(2)], kb=TWINS, settings=settings
    )
    assert ids(trained("We met Kes")) == ["b"]


def cued(count, seed, nil):
    """Only the word before a name tells its type, and no description has that word."""
    rng = np.random.default_rng(seed)
    cues = {
        "person": "Mister",
        "place": "towards",
        **({"NIL_Ship": "aboard", "NIL_Work": "reading"} if nil else {}),
    }
    kinds = [[*cues][at] for at in rng.integers(len(cues), size=count)]
    return [
        labelled(f"We go {cues[kind]} N{n}x", f"N{n}x", kind if "NIL" in kind else f"{kind}{n}")
        for kind, n in zip(kinds, rng.integers(seed * 100, seed * 100 + 100, count), strict=True)
    ]


def namesakes(count):
    return [
        Entity(f"{kind}{n}", f"N{n}x", type=kind)
        for kind in ("person", "place")
        for n in range(count)
    ]


@pytest.mark.parametrize("nil", [False, True])
def test_training_carries_over_to_new_entities_and_survives_saving(settings, tmp_path, nil):
    Linker.train(cued(400, 0, nil), kb=namesakes(100), settings=settings).save(tmp_path / "model")
    unseen = cued(100, 1, nil)
    scores = Linker.load(tmp_path / "model", kb=namesakes(200)).evaluate(unseen).model
    assert (scores.typed_nil or scores.with_nil).f1 > 0.95
    assert (
        Linker.load(kb=namesakes(200), settings=settings).evaluate(unseen).model.with_nil.f1 < 0.7
    )
    assert not any(
        b"Mister" in file.read_bytes() or b"mister" in file.read_bytes()
        for file in (tmp_path / "model").iterdir()
    )


def test_results_owe_nothing_to_how_much_is_kept_in_memory(sample, settings, monkeypatch):
    def links():
        trained = Linker.train(texts * 2, kb=entities_in(sample / "kb.json"), settings=settings)
        assert trained.cascade.trees
        return trained(texts), len(trained.entities._profiles)

    texts = passages_in(sample / "train.json")
    expected, kept = links()
    for module, name in ((cascade, "ROWS_AT_ONCE"), (learning, "ROWS_AT_ONCE")):
        monkeypatch.setattr(module, name, 7)
    monkeypatch.setattr(index, "_KEPT_TERMS", 1)
    found, fewer = links()
    assert found == expected and fewer < kept / 2


def test_corrected_output_does_not_teach_its_own_order(settings):
    data = cued(400, 0, False)
    for line in data:
        gold = line["mentions"][0]["id"]
        other = (
            gold.replace("person", "place") if "person" in gold else gold.replace("place", "person")
        )
        line["mentions"][0]["candidates"] = [gold, other]
    trained = Linker.train(data, kb=namesakes(200), settings=settings)
    assert trained.evaluate(cued(100, 1, False)).model.with_nil.f1 > 0.95


def test_the_cross_encoder_reads_only_doubtful_mentions(settings, tmp_path, monkeypatch):
    tiny = MatcherSettings(freeze_embeddings=True, dev_mentions=5, training=dict(max_steps=2))
    trained = Linker.train(
        cued(300, 0, False), kb=namesakes(100), settings=settings, cross_encoder=tiny
    )
    trained.cascade.trees = None
    trained.cascade.review = Review(doubt_below=0.7, weights=(1, 0, 1, 0))
    trained.save(tmp_path / "model")
    loaded = Linker.load(tmp_path / "model", kb=namesakes(200))
    seen, logits = [], loaded.cascade.cross_encoder.logits
    monkeypatch.setattr(
        loaded.cascade.cross_encoder,
        "logits",
        lambda asked, kb: seen.extend(asked) or logits(asked, kb),
    )
    loaded(["We go to the place N150x", "N151x"])
    assert [question.mention for question in seen] == ["N151x"]


def test_the_review_is_used_only_as_far_as_it_helps():
    def fitted(informative):
        rng = np.random.default_rng(0)
        golds, tables = rng.integers(2, size=400), []
        for gold in golds:
            table = np.zeros((3, 4))
            table[:, 0] = np.log([0.65, 0.34, 0.01])
            table[:2, 2] = (np.arange(2) == gold) * 4.0 if informative else 0
            tables.append(table)
        return Review.fit(tables, golds, 400, nil=False)

    assert fitted(False).doubt_below == 0
    assert fitted(True).doubt_below == 0.7 and fitted(True).weights[2] > 0.5


def test_the_index_is_cached_until_the_file_changes(forms, settings, tmp_path, cache, monkeypatch):
    kb = tmp_path / "kb.jsonl"
    shutil.copy(forms / "kb_clean.jsonl", kb)
    first = Linker.load(kb=kb, settings=settings)("We met Marlow")
    encoded, encode = [], Similarity._encode
    with monkeypatch.context() as patch:
        patch.setattr(index, "stream_entities", None)
        patch.setattr(
            Similarity, "_encode", lambda self, texts: encoded.extend(texts) or encode(self, texts)
        )
        assert Linker.load(kb=kb, settings=settings)("We met Marlow") == first
    assert encoded == ["We met Marlow"]

    stamp = kb.stat()
    kb.write_bytes(kb.read_bytes().replace(b"Marlow", b"Harlow"))
    os.utime(kb, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert [m.text for m in Linker.load(kb=kb, settings=settings)("Marlow, Harlow")] == ["Harlow"]
    (stored,) = cache.iterdir()
    stored.write_bytes(b"damaged")
    assert len(Linker.load(kb=kb, settings=settings).entities) == 8


def test_a_cache_that_cannot_be_written_is_only_slower(forms, settings, cache):
    cache.parent.write_text("a file")
    assert ids(Linker.load(kb=forms / "kb.xlsx", settings=settings)("Tern & Oak")) == ["008"]


def test_mistakes_are_named(linker, settings, tmp_path):
    for call, message in (
        (lambda: Linker.load(), "needs a knowledge base"),
        (lambda: Linker.load(kb=tmp_path / "none.csv"), "none.csv: No such file"),
        (lambda: Linker.load(tmp_path, kb=TWINS), "not a topicloom model folder"),
        (lambda: Linker.load(kb=TWINS * 2), "duplicate id 'a'"),
        (lambda: Linker.load(kb=[]), "no entities"),
        (lambda: linker(3), "not int"),
        (lambda: linker("x" * 1_000_001), "longer than the limit"),
        (lambda: linker.evaluate([{"text": "x"}]), "no mention has a gold id"),
        (lambda: linker.evaluate([labelled("x", "x", "Q1")]), "is it the right knowledge base"),
    ):
        with pytest.raises(UserError, match=message):
            call()
