"""A batch padded to a mould. New dialogues have no labels, and new nodes belong to no dialogue."""

import torch
from torch import Tensor

from topicloom.summarization.examples import IGNORED, Batch
from topicloom.training.moulds import Mould, Moulds, grown, grown_mask, regridded

Tensors = dict[str, Tensor]


def moulded(batch: Batch, moulds: Moulds, max_tokens: int) -> Batch:
    mould = moulds.fit(_needs(batch))
    rows, length = mould["dialogues"], min(mould["source"], max_tokens)
    padded: Batch = {
        "source": _text(batch["source"], rows, length),
        "labels": grown(batch["labels"], rows, min(mould["target"], max_tokens), filler=IGNORED),
        "graphs": {kind: _graph(own, kind, mould) for kind, own in batch["graphs"].items()},
    }
    if "states" in batch:
        padded["states"] = grown(batch["states"], rows, length)
    if "phrase_states" in batch:
        padded["phrase_states"] = grown(batch["phrase_states"], mould["action nodes"])
    elif "phrases" in batch:
        padded["phrases"] = [
            _text(part, mould[f"phrases {n}"], mould[f"phrase {n} tokens"])
            for n, part in enumerate(batch["phrases"])
        ]
        graph, short = padded["graphs"]["action"], len(batch["phrases"][0]["input_ids"])
        graph["rows"] = graph["rows"] + (graph["rows"] >= short) * (mould["phrases 0"] - short)
    return padded


def _needs(batch: Batch) -> dict[str, int]:
    dialogues, source = batch["source"]["input_ids"].shape
    needs = {"dialogues": dialogues, "source": source, "target": batch["labels"].shape[1]}
    for kind, graph in batch["graphs"].items():
        needs[f"{kind} nodes"] = len(graph["places"]) + 1  # for the new edges to end at
        needs[f"{kind} edges"] = len(graph["edge_type"])
        needs[f"{kind} slots"] = graph["slots"].shape[1]
    for n, part in enumerate(batch.get("phrases", ())):
        needs[f"phrases {n}"], needs[f"phrase {n} tokens"] = part["input_ids"].shape
    return needs


def _text(text: Tensors, rows: int, length: int) -> Tensors:
    return {
        "input_ids": grown(text["input_ids"], rows, length),
        "attention_mask": grown_mask(text["attention_mask"], rows, length),
    }


def _graph(graph: Tensors, kind: str, mould: Mould) -> Tensors:
    nodes, edges, slots = (mould[f"{kind} {axis}"] for axis in ("nodes", "edges", "slots"))
    first, index = len(graph["places"]), graph["edge_index"]
    loops = first + torch.arange(edges - index.shape[1], device=index.device) % (nodes - first)
    # `spans` and `rows` too have an entry for each node.
    padded = {key: grown(graph[key], nodes) for key in ("spans", "rows") if key in graph}
    return padded | {
        "edge_index": torch.cat([index, loops.expand(2, -1)], 1),
        "edge_type": grown(graph["edge_type"], edges),
        "slots": grown(graph["slots"], mould["dialogues"], slots),
        "real": grown_mask(graph["real"], mould["dialogues"], slots),
        "places": grown(regridded(graph["places"], graph["slots"].shape[1], slots), nodes),
    }
