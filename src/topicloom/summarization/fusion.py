"""What Chen and Yang (2021) add to BART: graph encoders, and gated attention to their nodes."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.summarization.geometric import GATConv
from topicloom.summarization.graphs import LABELS
from topicloom.summarization.settings import ModelSettings

# An open gate adds noise until its branch has learnt. Even a gain of 0.1 raises the dev loss.
_FIRST_GAIN = 0.02


class Memory(NamedTuple):
    """One graph of each dialogue, as one decoder layer reads it."""

    keys: Tensor
    values: Tensor
    real: Tensor


class GraphModules(nn.Module):
    def __init__(self, settings: ModelSettings, size: int, layers: int) -> None:
        super().__init__()
        self.encoders = nn.ModuleDict(
            {kind: _GraphEncoder(settings, size, kind) for kind in settings.graphs.kinds}
        )
        self.layers = nn.ModuleList(Fusion(settings, size) for _ in range(layers))

    def forward(
        self, nodes: Mapping[str, Tensor], graphs: Mapping[str, Mapping[str, Tensor]]
    ) -> list[dict[str, Memory]]:
        """For each decoder layer, its memory of each kind of graph."""
        encoded = {
            kind: encoder(nodes[kind], graphs[kind]) for kind, encoder in self.encoders.items()
        }
        return [layer.remember(encoded, graphs) for layer in self.fusions()]

    def fusions(self) -> list[Fusion]:
        return [layer for layer in self.layers if isinstance(layer, Fusion)]

    def gates(self) -> dict[str, list[float]]:
        names = self.fusions()[0].branches
        return {
            name: [layer.branches[name].get_parameter("gate").item() for layer in self.fusions()]
            for name in names
        }


class _GraphEncoder(nn.Module):
    """Two graph attention layers. A discourse relation enters the attention score only."""

    label_codes: Tensor

    def __init__(self, settings: ModelSettings, size: int, kind: str) -> None:
        super().__init__()
        width, heads = settings.graph_width or size, settings.graph_heads
        self.labelled = kind == "discourse"
        shared = {
            "dropout": settings.graph_dropout,
            "add_self_loops": False,
            "edge_dim": LABELS if self.labelled else None,
        }
        self.register_buffer("label_codes", torch.eye(LABELS), persistent=False)
        self.first = GATConv(size, width, heads, **shared)
        self.second = GATConv(heads * width, width, **shared)
        self.first_norm, self.second_norm = nn.LayerNorm(heads * width), nn.LayerNorm(width)
        self.exit, self.exit_norm = nn.Linear(width, size), nn.LayerNorm(size)
        self.dropout = nn.Dropout(settings.graph_dropout)

    def forward(self, nodes: Tensor, graph: Mapping[str, Tensor]) -> Tensor:
        edges = graph["edge_index"], self.label_codes[graph["edge_type"]] if self.labelled else None
        states = self.first_norm(F.gelu(self.first(self.dropout(nodes), *edges)))
        states = self.second_norm(F.gelu(self.second(self.dropout(states), *edges)))
        return self.exit_norm(nodes + self.dropout(self.exit(states)))


class Fusion(nn.Module):
    """Follows a decoder layer's attention to the text: one gated branch that reads all the graphs
    in parallel, or a branch for each in turn."""

    def __init__(self, settings: ModelSettings, size: int) -> None:
        super().__init__()
        kinds, width = settings.graphs.kinds, settings.graph_width or size
        self.heads = settings.graph_heads
        self.projections = nn.ModuleDict({kind: nn.Linear(size, 2 * width) for kind in kinds})
        groups = [kinds] if settings.graphs.fusion == "parallel" else [[kind] for kind in kinds]
        self.branches = nn.ModuleDict(
            {"+".join(group): _Branch(settings, size, len(group)) for group in groups}
        )

    def remember(
        self, nodes: Mapping[str, Tensor], graphs: Mapping[str, Mapping[str, Tensor]]
    ) -> dict[str, Memory]:
        memories = {}
        for kind, projection in self.projections.items():
            dense = F.embedding(graphs[kind]["slots"], projection(nodes[kind]))
            keys, values = dense.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
            memories[kind] = Memory(keys, values, graphs[kind]["real"][:, None, None])
        return memories

    def forward(self, states: Tensor, memories: Mapping[str, Memory]) -> Tensor:
        for name, branch in self.branches.items():
            states = states + branch(states, [memories[kind] for kind in name.split("+")])
        return states


class _Branch(nn.Module):
    def __init__(self, settings: ModelSettings, size: int, graphs: int) -> None:
        super().__init__()
        width = settings.graph_width or size
        self.queries, self.exit = nn.Linear(size, graphs * width), nn.Linear(graphs * width, size)
        self.norm, self.dropout = nn.LayerNorm(size), nn.Dropout(settings.graph_dropout)
        self.gate = nn.Parameter(torch.tensor(settings.graphs.gate))
        nn.init.constant_(self.norm.weight, _FIRST_GAIN)

    def forward(self, states: Tensor, memories: list[Memory]) -> Tensor:
        dialogues, heads, _, depth = memories[0].keys.shape
        # A dialogue's beams lie side by side, so they read its graphs as one run of queries.
        queries = self.queries(states).view(dialogues, -1, len(memories), heads, depth)
        read = [
            F.scaled_dot_product_attention(own, memory.keys, memory.values, memory.real)
            for own, memory in zip(queries.permute(2, 0, 3, 1, 4), memories, strict=True)
        ]
        joined = torch.cat(read, 1).transpose(1, 2).reshape(*states.shape[:2], -1)
        # Normalised before the gate, so that a shut gate leaves BART exactly as it was.
        return (self.gate * self.dropout(self.norm(self.exit(joined)))).to(states.dtype)
