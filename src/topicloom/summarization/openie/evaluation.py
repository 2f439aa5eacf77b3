"""Our triples on BenchIE, beside the published systems' outputs under the same scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from topicloom.bootstrap import bootstrap
from topicloom.documents import Turn
from topicloom.provenance import Provenance
from topicloom.summarization.openie import benchie
from topicloom.summarization.openie.benchie import Item, Slots
from topicloom.summarization.openie.extractor import Extractor
from topicloom.summarization.scores import StageRow, StageScores
from topicloom.summarization.structures import Sentence

if TYPE_CHECKING:
    from topicloom.summarization.parsing.parser import Parser

_PUBLISHED = {
    "stanford": "Stanford OpenIE",
    "openie6": "OpenIE6",
    "minie": "MinIE",
    "clausie": "ClausIE",
}
_TREEBANK_QUOTES = {"``": '"', "''": '"', "`": "'"}  # the parser has seen only real ones
_METHOD = (
    "A triple is right if its three slots spell one listed wording of a fact exactly; a fact "
    "counts once. Given tokens, predicted trees, no coreference. As in the published outputs, "
    "triples with an empty slot or a word that is not in the sentence are left out, except in "
    "the row that says otherwise. The rules were developed on GUM and SAMSum."
)


def stage_scores(
    root: Path, parser: Parser, extractor: Extractor, name: str, origin: Provenance
) -> StageScores:
    items = benchie.read_gold(root)
    ours = list(_extracted(items, parser, extractor))
    explicit = [
        [triple for triple in triples if _is_explicit(triple, item)]
        for item, triples in zip(items, ours, strict=True)
    ]
    naive = benchie.read_output(root, "naive_oie", items)
    rows = [
        row(
            "BenchIE's naive baseline: each verb, and what stands around it",
            "baseline",
            items,
            naive,
        )
    ]
    rows += [
        row(label, "rescored", items, benchie.read_output(root, system, items))
        for system, label in _PUBLISHED.items()
    ]
    rows += [row(name, "ours", items, explicit), row(f"{name}, every triple", "ours", items, ours)]
    data = f"BenchIE: {len(items)} sentences, {sum(len(item.facts) for item in items):,} facts"
    return StageScores(provenance=origin, stage="openie", data=data, method=_METHOD, rows=rows)


def row(
    system: str,
    kind: Literal["ours", "baseline", "rescored"],
    items: Sequence[Item],
    triples: Sequence[Sequence[Slots]],
) -> StageRow:
    counts = np.transpose([benchie.count(*pair) for pair in zip(items, triples, strict=True)])
    found, wrong, facts = counts.sum(axis=1)
    f1 = bootstrap(counts, lambda sums: 200 * sums[0] / sums.sum(axis=0))
    precision, recall = 100 * found / max(found + wrong, 1), 100 * found / facts
    measures = {"Precision": precision, "Recall": recall, "F1": f1.value}
    return StageRow(system=system, kind=kind, measures=measures, interval=f1[1:])


def _extracted(
    items: Sequence[Item], parser: Parser, extractor: Extractor
) -> Iterator[list[Slots]]:
    plain = [[_TREEBANK_QUOTES.get(word, word) for word in item.words] for item in items]
    for item, parsed in zip(items, parser.parse_words(plain), strict=True):
        words = [replace(w, text=text) for w, text in zip(parsed.words, item.words, strict=True)]
        triples = extractor.extract([Turn("", " ".join(item.words))], [Sentence(0, words)], [])
        yield [(t.subject, _as_written(t.relation, item), t.object) for t in triples]


def _as_written(relation: str, item: Item) -> str:
    """We write an opening "In" in lower case when it moves behind the verb; BenchIE doesn't."""
    first = item.words[0]
    if first.lower() in item.words or first.lower() not in relation.split():
        return relation
    return " ".join(first if word == first.lower() else word for word in relation.split())


def _is_explicit(triple: Slots, item: Item) -> bool:
    return all(triple) and set(" ".join(triple).split()) <= set(item.words)
