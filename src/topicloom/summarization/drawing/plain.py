"""Action graphs as text for people, and as JSON Lines."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from topicloom.summarization.actions import ActionGraph
from topicloom.summarization.structures import Mention
from topicloom.terminal import json_line, printable

_MOST_WORDINGS = 8


def write_jsonl(graphs: Iterable[ActionGraph]) -> Iterator[str]:
    for graph in graphs:
        chains = [list(map(asdict, mentions)) for mentions in graph.chains]
        triples = list(map(asdict, graph.triples))
        yield json_line({"id": graph.id, "chains": chains, "triples": triples})


def write_text(graphs: Iterable[ActionGraph]) -> Iterator[str]:
    for graph in graphs:
        width = len(str(len(graph.turns)))
        lines = [f"== {graph.id}", f"Chains: {len(graph.chains)}"]
        lines += [
            f"  {_one_line(name)}: {_wordings(mentions)}"
            for name, mentions in zip(graph.names, graph.chains, strict=True)
        ]
        lines.append(f"Triples, by turn: {len(graph.triples)}")
        lines += [
            f"  {each.turn:{width}}  "
            + " | ".join(filter(None, (each.subject, each.relation, each.object)))
            for each in graph.triples
        ]
        yield printable("\n".join([*lines, "\n"]))


def _wordings(mentions: list[Mention]) -> str:
    counts = Counter(_one_line(mention.text) for mention in mentions)
    shown = [
        text + f" ×{count}" * (count > 1) for text, count in counts.most_common(_MOST_WORDINGS)
    ]
    return ", ".join(shown + ["..."] * (len(counts) > _MOST_WORDINGS))


def _one_line(text: str) -> str:
    return " ".join(text.split())
