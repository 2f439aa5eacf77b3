"""Every reader, on Wiki-50's sentences and on generated entities."""

from itertools import cycle, islice
from pathlib import Path

from topicloom.benchmark.bench import FILE, TOPICLOOM, Bench
from topicloom.benchmark.calls import read_document, read_knowledge_base, read_mentions
from topicloom.benchmark.forms import DOCUMENTS, KNOWLEDGE_BASES
from topicloom.benchmark.groups.linking import generated_kb
from topicloom.benchmark.meter import passes
from topicloom.corpora.store import Corpus
from topicloom.readers.knowledge_base import read_entities

_SENTENCES, _PAGE = 20_000, 20
_ENTITIES = 10_000


def readers(bench: Bench, corpus: Path) -> None:
    costs = (bench.cost("--help", [*TOPICLOOM, "--help"]) for _ in passes())
    bench.record("`topicloom --help`", "command", start=min(costs, key=lambda cost: cost.wall))

    units = (unit for document in Corpus(corpus).split("test") for unit in document.units)
    sentences = [*islice(cycle(units), _SENTENCES)]
    for label, (name, write) in DOCUMENTS.items():
        inputs = bench.inputs(name, "sentences", sentences, write, least=_PAGE)
        bench.call(f"read {label}", read_document, inputs)
        bench.command(f"inspect {label}", inputs, "inspect", FILE)

    kb = generated_kb(bench, _ENTITIES)
    entities, lines = (
        read_entities(kb.read_bytes(), kb.name),
        kb.read_bytes().splitlines(keepends=True),
    )
    forms = {
        label: bench.inputs(name, "entities", entities, write)
        for label, (name, write) in KNOWLEDGE_BASES.items()
    } | {"CCKS": bench.inputs(kb.name, "entities", lines, b"".join)}
    for label, inputs in forms.items():
        bench.call(f"read entities, {label}", read_knowledge_base, inputs)
        bench.command(f"inspect entities, {label}", inputs, "inspect", FILE)

    texts = [{"text": text, "mentions": [{"start": 0, "end": 1, "id": "1"}]} for text in sentences]
    bench.call("read mentions", read_mentions, bench.inputs("texts.jsonl", "texts", texts))
