"""A frozen encoder's states, computed once for all the graph systems that train on top of it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from topicloom.outputs import staged
from topicloom.summarization.examples import Example, Tokens, distinct_phrases, padded
from topicloom.summarization.network import Network
from topicloom.training.batches import sorted_batches
from topicloom.training.devices import moved

_BATCH_TOKENS = 2000


@torch.no_grad()
def write_states(
    network: Network, examples: Sequence[Example], device: torch.device, target: Path
) -> None:
    states = {}
    sources = list({example.source: None for example in examples})
    for kind, texts in (("source", sources), ("phrase", distinct_phrases(examples))):
        read = network.read if kind == "source" else network.read_phrases
        for batch in sorted_batches(np.array([len(text) for text in texts]), _BATCH_TOKENS):
            own = [texts[index] for index in batch]
            for text, row in zip(own, read(moved(padded(own), device)).cpu(), strict=True):
                states[_key(kind, text)] = (row[: len(text)] if kind == "source" else row).clone()
    with staged(target) as draft:
        save_file(states, draft)


class States:
    def __init__(self, file: Path) -> None:
        self.stored = load_file(file)

    def of(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """What spares the network its encoder, for a batch of these examples."""
        sources = [self.stored[_key("source", example.source)] for example in examples]
        found = {"states": pad_sequence(sources, batch_first=True)}
        if phrases := distinct_phrases(examples):
            found["phrase_states"] = torch.stack([self.stored[_key("phrase", p)] for p in phrases])
        return found


def _key(kind: str, text: Tokens) -> str:
    return hashlib.blake2b(f"{kind}{text}".encode(), digest_size=10).hexdigest()
