"""Scores discourse links, micro-averaged over all the gold ones."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import Literal

from topicloom.bootstrap import Estimate, bootstrap
from topicloom.documents import Dialogue, Link
from topicloom.provenance import Provenance
from topicloom.summarization.scores import StageRow, StageScores


def link_row(
    system: str,
    kind: Literal["ours", "baseline"],
    found: Sequence[Sequence[Link]],
    dialogues: Sequence[Dialogue],
) -> StageRow:
    gold = [dialogue.links for dialogue in dialogues]
    both = _f1(list(map(set, found)), list(map(set, gold)))
    link = _f1(list(map(_ends, found)), list(map(_ends, gold)))
    measures = {"Link and relation F1": both.value, "Link F1": link.value}
    return StageRow(system=system, kind=kind, measures=measures, interval=(link.low, link.high))


def to_previous(dialogue: Dialogue, relation: str) -> list[Link]:
    return [Link(turn - 1, turn, relation) for turn in range(1, len(dialogue.turns))]


def stage_scores(
    found: Sequence[Sequence[Link]],
    test: Sequence[Dialogue],
    training: Sequence[Dialogue],
    label: str,
    provenance: Provenance,
) -> StageScores:
    """`found` holds the parser's links in `test`, and `label` names the corpus."""
    relations = Counter(link.relation for each in training for link in each.links)
    [(commonest, _)] = relations.most_common(1)
    baseline = [to_previous(each, commonest) for each in test]
    links = sum(len(_ends(each.links)) for each in test)
    return StageScores(
        provenance=provenance,
        stage="discourse",
        data=f"{label}, test: {len(test):,} dialogues, {links:,} links",
        method=(
            "F1 is micro-averaged over all gold links, forward ones and second heads included, "
            "with no links to a root. Units and speakers are given. The parser is trained on the "
            f"corpus's {len(training):,} train and dev dialogues, and the baseline names their "
            "commonest relation."
        ),
        rows=[
            link_row("Attach to the previous unit", "baseline", baseline, test),
            link_row("Trees and networks", "ours", found, test),
        ],
    )


def _ends(links: Sequence[Link]) -> set[tuple[int, int]]:
    """Two turns that stand in two relations have one link."""
    return {(link.head, link.dependent) for link in links}


def _f1(found: Sequence[Set[object]], gold: Sequence[Set[object]]) -> Estimate:
    counts = [(len(a & b), len(a) + len(b)) for a, b in zip(found, gold, strict=True)]
    return bootstrap(list(zip(*counts, strict=True)), lambda sums: 200 * sums[0] / sums[1])
