import json
import tarfile
from collections import Counter

import pytest

from topicloom.corpora.formats.base import Inputs, load_format
from topicloom.corpora.formats.wikitext import render
from topicloom.corpora.reading import read_segmented
from topicloom.corpora.registry import EMBEDDED, FORMATS
from topicloom.documents import Section
from topicloom.errors import UserError


def rows(format, root, pattern="*"):
    found = load_format(format).read(Inputs(root, pattern))
    return sorted(found, key=lambda row: row[1].id)


def segments(document):
    return [document.units[start:end] for start, end in document.spans]


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write


ARTICLE = """{{Infobox town
| name = {{lang|de|Au}}
| note = Not prose.
}}
'''Au''' ({{IPA|au}}) is a [[town]] on the [[Rhine (river)|Rhine]].<ref>A ''book''.</ref>
== [[History]] ==
=== Origins ===
[[File:Au.jpg|thumb|A [[view]] of it.]]
It has mills &amp; [http://example.org bridges].<ref name=a/> It grew.<!-- Why?
== Hidden ==
-->

Then it shrank.
* A listed thing.
{| class="wikitable"
| A cell.
|}
=== Today ===
It sleeps.
==Twin towns==
* Only a list.
==Notes and references==
Cited.
===Books===
Also cited.
==Economy==
It trades.
[[Category:Towns]]
[[de:Au]]
"""


def test_wikitext_keeps_prose_and_headings_only():
    document = render("au", ARTICLE)
    assert segments(document) == [
        ["Au is a town on the Rhine."],
        ["It has mills & bridges.", "It grew.", "Then it shrank."],
        ["It sleeps."],
        ["It trades."],
    ]
    outline = [(each.level, each.title) for each in document.sections]
    assert outline == [(0, ""), (1, "History"), (2, "Today"), (1, "Economy")]
    assert document.paragraphs == [0, 1, 3, 4, 5]
    assert render("r", "#Redirect [[Au]]\nSome text.").units == []


def test_wiki727k_reads_the_same_from_its_archive(folder, tmp_path):
    text = "========,1,preface.\nA.\n========,2,Life.\n***LIST***.\nSo ***formula*** holds.\n"
    root = folder({"files/wiki_727/dev/00/1": text, "files/wiki_727/train/00/2": text}) / "files"
    with tarfile.open(tmp_path / "all.tar.bz2", "w:bz2") as tar:
        tar.add(root / "wiki_727", "wiki_727")
    found = rows("wiki727k_archive", tmp_path / "all.tar.bz2")
    assert found == rows("wiki727k", root)
    assert [split for split, _ in found] == ["dev", "train"]
    assert segments(found[0][1]) == [["A."], ["So  holds."]]
    (tmp_path / "cut.tar.bz2").write_bytes((tmp_path / "all.tar.bz2").read_bytes()[:-30])
    with pytest.raises(UserError, match="not a whole tar archive"):
        rows("wiki727k_archive", tmp_path / "cut.tar.bz2")


PAGE = """---
title: Hidden
---
# The page

The lead is here.

- [Set up](#set-up)

## Set up

Get [the tool][tool] now. Run `it`
twice. ![A picture.](a.png)

```
# Not a heading
```

| A table. |
|---|

### Details

- **注意：**先备份。然后继续。

[tool]: https://example.org
"""


def test_markdown_marks_links_and_bold_and_hides_headings(folder):
    ((_, page),) = rows("markdown", folder({"a.md": PAGE}))
    assert segments(page) == [
        ["The lead is here."],
        ["Get the tool now.", "Run it twice."],
        ["注意：先备份。", "然后继续。"],
    ]
    assert page.sections == [Section(0, 0), Section(1, 1, "Set up"), Section(3, 2, "Details")]
    assert (page.paragraphs, page.linked, page.bold) == ([0, 1, 3], [1], [3])


def test_markdown_drops_boilerplate_but_not_short_cues(folder):
    notice = "We thank the {} people who helped with this release."
    pages = {f"{n}.md": f"## A\n\nFor example:\n\n{notice.format(n)}\n" for n in range(3)}
    assert [page.units for _, page in rows("markdown", folder(pages))] == [["For example:"]] * 3


def test_fiction_loses_its_chapter_titles(folder):
    long = "It was late, " + "and later still, " * 20
    chapters = ["CHAPTER I. THE START\nIt began.", "II\nIt went on.\nChapter 3\nI went too."]
    chapters += ["The Long Night\nIt ended.", f"CHAPTER V. AT LAST {long}", '"Well?" said he.']
    ((_, book),) = rows("fiction", folder({"a.ref": "\n==========\n".join(chapters)}))
    expected = [["It began."], ["It went on.", "I went too."], ["It ended."], [long.strip()]]
    assert segments(book) == [*expected, ['"Well?" said he.']]


def test_jeong_makes_segments_of_spans_and_of_gaps(folder):
    root = folder(
        {"s.0": "a\nb\nc\nd\n", "s.10": "e\nf\n", "s.label": "1 0::3-3 10::1-1\n2 0::0-1"}
    )
    assert [segments(each) for _, each in rows("jeong", root)] == [
        [["a", "b"], ["c"], ["d"]],
        [["e"], ["f"]],
    ]


def test_qmsum_cuts_where_a_span_starts(folder):
    topics = [("Late", [["4", "5"]]), ("Early", [["1", "2"], ["5", "5"]])]
    meeting = {
        "meeting_transcripts": [{"speaker": "A", "content": turn} for turn in "abcdef"],
        "topic_list": [{"topic": name, "relevant_text_span": spans} for name, spans in topics],
    }
    ((split, document),) = rows("qmsum", folder({"val/m.json": json.dumps(meeting)}))
    assert (split, segments(document)) == ("dev", [list("abcd"), ["e"], ["f"]])
    assert [each.title for each in document.sections] == ["Early", "Late", "Early"]


def test_wikisection_has_its_own_split_and_labels(folder):
    annotations = [
        {"begin": 0, "length": 23, "sectionHeading": "Past", "sectionLabel": "city.history"},
        {"begin": 23, "length": 10, "sectionHeading": "Rain", "sectionLabel": "city.climate"},
    ]
    text = "It is old. It grew.\nSo\nIt rains.\n"
    content = json.dumps([{"id": "au", "text": text, "annotations": annotations}])
    ((split, city),) = rows("wikisection", folder({"wikisection_en_city_validation.json": content}))
    assert segments(city) == [["It is old.", "It grew.", "So"], ["It rains."]]
    assert (split, city.sections[1]) == ("dev", Section(3, 1, "Rain", "city.climate"))


def test_cities_and_elements_are_two_layouts_of_one_thing(folder):
    keys = ["1,1,TOP-LEVEL SEGMENT", "1,2,uses, old", "1,3,uses, old", "1,4,name", "2,1,name"]
    merged = "".join(f"{key}\x01{text}\n" for key, text in zip(keys, "abcde", strict=True))
    root = folder(
        {"w.merged_text": merged, "w.text": "a\nb\nc\nd\ne\n", "w.segmenttitles": "\n".join(keys)}
    )
    cities = rows("cities", root, "*.merged_text")
    assert cities == rows("elements", root, "*.text")
    assert [segments(each) for _, each in cities] == [[["a"], ["b", "c"], ["d"]], [["e"]]]
    assert [each.level for each in cities[0][1].sections] == [0, 1, 1]


def test_rst_dt_gives_a_document_for_each_sentence(folder):
    text = "Mr. Lee said\nit doesn't cost $1.50.\nShares rose. <P>\n"
    files = {f"TRAINING/wsj_{n}.out.edus": "Prices fell.\n" for n in range(10)}
    found = rows("rst_dt", folder(files | {"TEST/a.out.edus": text, "TEST/a.out": "Raw."}))
    assert Counter(split for split, _ in found) == {"train": 9, "dev": 1, "test": 2}
    assert [segments(each) for _, each in found[:2]] == [
        [["Mr", ".", "Lee", "said"], ["it", "does", "n't", "cost", "$", "1.50", "."]],
        [["Shares", "rose", "."]],
    ]


def test_every_format_loads_and_the_registry_knows_the_embedded_ones():
    assert {name for name in FORMATS if load_format(name).embedded} == EMBEDDED


def test_a_folder_may_mix_formats(folder):
    root = folder(
        {
            "a.JSONL": '\ufeff{"id": 7, "segments": [["A."], [], ["B.", " "]]}\r\n\r\n',
            "b.md": "A.\n\n## Next\n\nB.",
            "c.txt": "A.\r\n==========\r\nB.",
            "d": "========,1,preface.\nA.\n========,2,Next.\nB.",
            "e.json": '{"segments": [["A."], ["B."]]}',
            ".DS_Store": "\0",
        }
    )
    documents = read_segmented(root)
    assert [segments(each) for each in documents] == [[["A."], ["B."]]] * 5
    names = ["b.md", "c.txt", "d", "e.json:1"]
    assert [each.id for each in documents] == ["7", *(str(root / name) for name in names)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_ref_files_may_have_other_encodings(tmp_path, encoding):
    parts = ["今天的天气很好，我们一起去公园散步。", "银行今年提高了存款的利率。"]
    (tmp_path / "a.ref").write_bytes("\r\n==========\r\n".join(parts).encode(encoding))
    assert read_segmented(tmp_path / "a.ref")[0].units == parts


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"segments": [["A."]', "Invalid JSON"),
        (b'{"text": "A."}', "segments: Field required"),
        (b'{"segments": ["A."]}', "segments.0: Input should be a valid array"),
        (b'{"segments": [[]]}', "no sentence"),
        (b'{"segments": [["A."]], "labels": []}', "0 labels for 1 segments"),
        (b'{"segments": [["\xe9"]]}', "UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_bytes(b'{"segments": [["A."]]}\n\n' + line)
    with pytest.raises(UserError, match=rf"a\.jsonl:3: .*{message}"):
        read_segmented(tmp_path)


@pytest.mark.parametrize(
    ("name", "message"),
    [("plain.txt", "no segments are marked"), ("empty.ref", "no text"), ("gone", "no such file")],
)
def test_a_useless_path_is_named(folder, name, message):
    with pytest.raises(UserError, match=f"{name}: {message}"):
        read_segmented(folder({"plain.txt": "Just text.", "empty.ref": ""}) / name)


@pytest.mark.parametrize(
    ("name", "format", "counts"),
    [
        ("choi", "ref", (920, 68106, 9186)),
        ("manifesto", "ref", (6, 8846, 2871)),
        ("wiki727k_sample", "wiki727k", (567, 20550, 2754)),
        ("dialseg711", "dialseg711", (711, 19350, 3465)),
        ("superdialseg", "superdialseg", (2644, 32418, 10924)),
    ],
)
def test_real_corpora_have_their_known_sizes(raw_corpus, name, format, counts):
    documents = [each for _, each in rows(format, raw_corpus(name))]
    units = sum(len(each.units) for each in documents)
    assert (len(documents), units, sum(len(each.sections) for each in documents)) == counts


def test_clean_choi_shares_no_sentence_between_splits(raw_corpus):
    found = rows("choi_clean", raw_corpus("choi"))
    assert Counter(split for split, _ in found) == {"train": 736, "dev": 92, "test": 92}
    placed = {(unit, split) for split, each in found for unit in each.units}
    assert len(placed) == len({unit for unit, _ in placed})
    assert {len(each.sections) for _, each in found} == {10}
    assert {len(part) for _, each in found for part in segments(each)} == set(range(3, 12))


def test_real_wikisection_and_cities_records(raw_corpus):
    root = raw_corpus("wikisection_examples")
    files = root.rglob("*.json")
    originals = sorted((json.loads(file.read_bytes()) for file in files), key=lambda it: it["id"])
    for original, (_, article) in zip(originals, rows("wikisection", root), strict=True):
        assert "".join("".join(article.units).split()) == "".join(original["text"].split())
        labels = [each["sectionLabel"] for each in original["annotations"]]
        assert [each.label for each in article.sections] == labels
    assert sum(len(city.units) for _, city in rows("cities", root, "*.text")) == 100


def test_gum_sentences_keep_their_documents_split(folder):
    def unit(number, text, sentence):
        return f"{number}\t{text}\t0\t_\t_\tlen=2|sid={sentence}|x=y\t0\tROOT\n"

    text = unit(1, "We left", 1) + unit(2, "to eat .", 1) + unit(3, "Yes .", 2)
    splits = "# Splits\n\n## dev\n\n  * GUM_a\n  * GUM_reddit_b\n\n## test2\n\n  * GENTLE_c\n"
    files = {f"rst/{name}.rsd": text for name in ("GUM_a", "GUM_reddit_b", "GENTLE_c")}
    found = rows("gum", folder(files | {"splits.md": splits}))
    assert [(split, segments(each)) for split, each in found] == [
        ("dev", [["We", "left"], ["to", "eat", "."]]),
        ("dev", [["Yes", "."]]),
    ]


@pytest.mark.parametrize(
    ("format", "text", "units"),
    [
        ("dewiki", "Vorweg.\n\n== Lage\n\nEins.\nZwei.\n== Weblinks\nDrei.", ["Eins.", "Zwei."]),
        (
            "zhwiki",
            "# 题\n导言。\n## 1 Lage\n一。二。\n* 列表。\n## 2 参见\n三。",
            ["一。", "二。"],
        ),
    ],
)
def test_plain_wikipedias_lose_their_appendices(folder, format, text, units):
    ((_, article),) = rows(format, folder({"a": text}))
    assert (article.sections[1:], article.units[1:]) == ([Section(1, 1, "Lage")], units)
    assert article.paragraphs == [0, 1]
