"""What a frozen sentence encoder makes of each unit, read alone."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch

from topicloom.encoders.pretrained import key_mask, load_tokenizer, load_transformer
from topicloom.segmentation.own.lessons import bare
from topicloom.training.batches import sorted_batches
from topicloom.training.devices import quickest_dtype

# The mean of the last layer holds the subject. The middle layer's mean, and its state for the
# first word, hold more of the grammar: the tense, a pronoun or a date at the start.
PARTS = 3
_BATCH_TOKENS = {"cpu": 512, "cuda": 65536, "mps": 8192}
_LETTERS_A_PIECE = 8  # more than they have, so that a long unit is not tokenized whole
_STEP = 20_000  # units


class Sentences:
    """The encoder sees no punctuation or capitals, so a transcript reads the same as prose."""

    def __init__(self, name: str, pieces: int, device: torch.device) -> None:
        self.pieces, self.tokenizer = pieces, load_tokenizer(name)
        self.encoder = load_transformer(name).to(device, quickest_dtype(device))
        self.width: int = self.encoder.config.hidden_size
        self.known: dict[str, np.ndarray] = {}

    def vectors(self, units: Sequence[str]) -> np.ndarray:
        """Units x PARTS x width."""
        texts = [unit if unit in self.known else self.as_read(unit) for unit in units]
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        fresh = dict(zip(new, self._encoded(new), strict=True)) if new else {}
        return np.array([fresh[text] if text in fresh else self.known[text] for text in texts])

    def as_read(self, unit: str) -> str:
        return bare(unit)[: _LETTERS_A_PIECE * self.pieces]

    @contextmanager
    def remembering(self, units: Iterable[str]) -> Iterator[None]:
        """For training, which then pays for each unit once. It takes 2.3 kB a unit."""
        distinct, device = list(dict.fromkeys(units)), self.encoder.device
        for first in range(0, len(distinct), _STEP):
            step = distinct[first : first + _STEP]
            for unit, vector in zip(step, self.vectors(step), strict=True):
                self.known[unit] = self.known[self.as_read(unit)] = vector
        self.encoder.cpu()  # batches are made in a forked process, which can't use a GPU
        try:
            yield
        finally:
            self.known.clear()
            self.encoder.to(device)

    @torch.inference_mode()
    def _encoded(self, texts: list[str]) -> np.ndarray:
        ids = self.tokenizer(texts, truncation=True, max_length=self.pieces + 2)["input_ids"]
        lengths, device = np.array([len(own) for own in ids]), self.encoder.device
        vectors = np.empty((len(texts), PARTS, self.width), np.float16)
        for batch in sorted_batches(lengths, _BATCH_TOKENS[device.type]):
            mask = np.arange(lengths[batch].max()) < lengths[batch, None]
            padded = np.full(mask.shape, self.tokenizer.pad_token_id)
            padded[mask] = np.concatenate([ids[n] for n in batch])
            pieces, real = (torch.from_numpy(each).to(device) for each in (padded, mask))
            layers = self.encoder(
                pieces, attention_mask=key_mask(self.encoder, real), output_hidden_states=True
            ).hidden_states
            last, middle = layers[-1].float(), layers[len(layers) // 2].float()
            shares = (real / real.sum(1, keepdim=True))[:, None]
            parts = shares @ last, shares @ middle, middle[:, 1:2]
            vectors[batch] = torch.cat(parts, 1).cpu().numpy()
        return vectors
