"""A network with its tokenizer and settings: it summarises, and is saved as a model folder."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tqdm import tqdm

from topicloom.documents import Turn
from topicloom.encoders.pretrained import load_seq2seq, load_tokenizer
from topicloom.summarization.examples import Example, ExampleMaker, collate
from topicloom.summarization.names import StandIns
from topicloom.summarization.network import Network
from topicloom.summarization.settings import ModelSettings
from topicloom.summarization.structures import Structure
from topicloom.summarization.transcripts import parts
from topicloom.training.batches import sorted_batches
from topicloom.training.devices import moved, quickest_dtype
from topicloom.training.folders import read_model, writing_model

if TYPE_CHECKING:
    from topicloom.summarization.discourse.parser import DiscourseParser

_BACKBONE, _GRAPHS, _DISCOURSE = "backbone", "graphs.safetensors", "discourse"
# A batch runs until its longest summary ends, so on a CPU a large one wastes more than it saves.
_BATCH_TOKENS = {"cpu": 4_000, "mps": 8_000, "cuda": 40_000}
_DECODER_TOKENS = 120  # what a dialogue's beams cost, counted as tokens of source


@dataclass
class Model:
    network: Network
    tokenizer: Any
    settings: ModelSettings
    device: torch.device
    discourse: DiscourseParser | None = None
    card: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def pretrained(
        cls, settings: ModelSettings, device: torch.device, folder: Path | None = None
    ) -> Model:
        """With new graph modules. The backbone is the settings', or that of a saved model."""
        name = str(folder / _BACKBONE) if folder else settings.backbone
        network = Network(load_seq2seq(name), settings)
        network.suit(device)
        return cls(network, load_tokenizer(name), settings, device)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Model:
        config = read_model(folder, "summarization")
        model = cls.pretrained(ModelSettings(**config["settings"]), device, folder)
        model.card = config["card"]
        if model.network.graphs is not None:
            model.network.graphs.load_state_dict(load_file(folder / _GRAPHS))
        if (folder / _DISCOURSE).is_dir():
            from topicloom.summarization.discourse.parser import DiscourseParser

            model.discourse = DiscourseParser.load(folder / _DISCOURSE)
        return model

    def save(self, folder: Path) -> None:
        config = {"name": "summarizer", "settings": self.settings.model_dump(), "card": self.card}
        with writing_model(folder, "summarization", config) as draft:
            self.network.backbone.save_pretrained(draft / _BACKBONE)
            self.tokenizer.save_pretrained(draft / _BACKBONE)
            if self.network.graphs is not None:
                save_file(self.network.graphs.state_dict(), draft / _GRAPHS)
            if self.discourse:
                (draft / _DISCOURSE).mkdir()
                self.discourse.save(draft / _DISCOURSE)

    @property
    def examples(self) -> ExampleMaker:
        return ExampleMaker(self.tokenizer, self.settings)

    @cached_property
    def quick(self) -> Network:
        """The network for inference, in the device's quickest type. `network` keeps full precision,
        since it may yet be saved."""
        dtype = quickest_dtype(self.device)
        cast = {
            id(weights): torch.nn.Parameter(weights.detach().to(self.device, dtype), False)
            for weights in self.network.parameters()
        }
        return deepcopy(self.network, cast).to(self.device, dtype).eval()

    def summarise(self, dialogues: Sequence[tuple[Sequence[Turn], Structure]]) -> list[str]:
        """A dialogue longer than the window gets a line for each of its parts."""
        make, owners, examples, stand_ins = self.examples, [], [], []
        for number, (turns, structure) in enumerate(dialogues):
            stand_ins.append(names := StandIns(turns, self.tokenizer))
            if any(turn.text.strip() for turn in turns):
                shown = names.put_in(turns)
                for part in parts(shown, structure, make.length, self.settings.source_tokens):
                    owners.append(number)
                    examples.append(make(*part))
        lines: list[list[str]] = [[] for _ in dialogues]
        for number, text in zip(owners, self._generate(examples), strict=True):
            lines[number].append(stand_ins[number].take_out(text))
        return ["\n".join(filter(None, own)) for own in lines]

    @torch.inference_mode()
    def _generate(self, examples: list[Example]) -> list[str]:
        texts = [""] * len(examples)
        sizes = np.array([len(example.source) + _DECODER_TOKENS for example in examples])
        batches = sorted_batches(sizes, _BATCH_TOKENS[self.device.type])
        for batch in tqdm(batches, unit="batch", disable=None, leave=False, delay=2):
            inputs = moved(collate([examples[index] for index in batch]), self.device)
            written = self.quick.generate(inputs, self.settings.decoding)
            decoded = self.tokenizer.batch_decode(written, skip_special_tokens=True)
            for index, text in zip(batch, decoded, strict=True):
                texts[index] = " ".join(text.split())
        return texts
