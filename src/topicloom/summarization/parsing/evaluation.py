"""Scores a parser on GUM with Universal Dependencies' own scorer."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from udtools import udeval

from topicloom.bootstrap import bootstrap
from topicloom.corpora.treebanks import Annotated
from topicloom.documents import Turn
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.scores import StageRow
from topicloom.summarization.structures import Sentence

_MEASURES = ("Tokens", "Sentences", "UPOS", "UAS", "LAS")
_SPOKEN = ("conversation", "podcast", "vlog")

Parse = Sequence[Sentence]


def parse_gold_tokens(parser: Parser, documents: Sequence[Annotated]) -> list[list[Sentence]]:
    """Predicted tags and trees, with the offsets and turns of the documents' own words."""
    given = [sentence for document in documents for sentence in document.sentences]
    parsed = iter(parser.parse_words([[word.text for word in s.words] for s in given]))

    def placed(gold: Sentence) -> Sentence:
        pairs = zip(next(parsed).words, gold.words, strict=True)
        return Sentence(gold.turn, [replace(w, start=own.start, end=own.end) for w, own in pairs])

    return [[placed(sentence) for sentence in document.sentences] for document in documents]


def _paragraphs(document: Annotated) -> list[Turn]:
    edges = sorted({0, *document.paragraphs, len(document.turns)})
    texts = [turn.text for turn in document.turns]
    return [Turn("", " ".join(texts[first:last])) for first, last in pairwise(edges)]


def _attached_to_next(sentence: Sentence) -> Sentence:
    words = [
        replace(word, upos="NOUN", head=head, deprel="det")
        for head, word in enumerate(sentence.words, 1)
    ]
    return Sentence(sentence.turn, [*words[:-1], replace(words[-1], head=-1, deprel="root")])


def _treebank(sentences: Parse) -> Any:
    lines = []
    for sentence in sentences:
        for number, w in enumerate(sentence.words, 1):
            lines.append(f"{number}\t{w.text}\t_\t{w.upos}\t_\t_\t{w.head + 1}\t{w.deprel}\t_\t_\n")
        lines.append("\n")
    return udeval.load_conllu(io.StringIO("".join(lines)), "", {})


def parsing_row(
    system: str, kind: Literal["ours", "baseline"], pairs: Iterable[tuple[Annotated, Parse]]
) -> StageRow:
    results = [udeval.evaluate(_treebank(gold.sentences), _treebank(own)) for gold, own in pairs]
    estimates = {
        measure: bootstrap(
            np.transpose(
                [(s.correct, s.gold_total + s.system_total) for s in (r[measure] for r in results)]
            ),
            lambda sums: 200 * sums[0] / sums[1],
        )
        for measure in _MEASURES
    }
    measures = {measure: estimate.value for measure, estimate in estimates.items()}
    return StageRow(system=system, kind=kind, measures=measures, interval=estimates["LAS"][1:])


def parsing_rows(parser: Parser, name: str, documents: Sequence[Annotated]) -> list[StageRow]:
    given = list(zip(documents, parse_gold_tokens(parser, documents), strict=True))
    spoken = [pair for pair in given if pair[0].id.split("_")[1] in _SPOKEN]
    raw = zip(documents, parser.parse([_paragraphs(d) for d in documents]), strict=True)
    trivial = [(d, [_attached_to_next(sentence) for sentence in d.sentences]) for d in documents]
    return [
        parsing_row("a noun, determiner of the next word", "baseline", trivial),
        parsing_row(f"{name}, gold tokens", "ours", given),
        parsing_row(f"{name}, raw text", "ours", raw),
        parsing_row(f"{name}, gold tokens, conversations, podcasts and vlogs only", "ours", spoken),
    ]
