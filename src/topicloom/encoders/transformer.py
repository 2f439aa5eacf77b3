"""Encoders built on a pretrained transformer."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

import numpy as np

from topicloom.encoders.base import Encoded, Encoder
from topicloom.encoders.pretrained import key_mask, load_config, load_tokenizer, load_transformer
from topicloom.training.batches import sorted_batches

_BATCH_TOKENS = {"cpu": 2048, "cuda": 65536, "mps": 8192}
_MAX_PIECES = 254  # read at once by the contextual encoder


class PieceEncoder(Encoder):
    @cached_property
    def tokenizer(self) -> Any:
        return load_tokenizer(self.settings.model)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        unknown = [self.tokenizer.unk_token_id]
        encodings = backend.encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids or unknown for encoding in encodings]

    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        pieces = iter(self.pieces([unit for units in documents for unit in units]))
        return [Encoded.of_tokens(islice(pieces, len(units))) for units in documents]

    @property
    def dimensions(self) -> int:
        return load_config(self.settings.model).hidden_size

    def table(self) -> np.ndarray:
        embeddings = load_transformer(self.settings.model, layers=0).get_input_embeddings()
        weights = embeddings.weight.detach()
        return weights.div_(weights.std()).half().numpy()


class _FrozenEncoder(PieceEncoder):
    @cached_property
    def _model(self) -> Any:
        from topicloom.training.devices import choose_device

        model = load_transformer(self.settings.model, self.settings.layers)
        return model.to(choose_device(self.device))

    def _states(self, texts: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Any, Any]]:
        """Batches of: positions in `texts`, last hidden states, and the mask of real tokens."""
        import torch

        from topicloom.training.devices import mixed_precision

        model, tokenizer = self._model, self.tokenizer
        lengths = np.array([len(text) + 2 for text in texts])
        for batch in sorted_batches(lengths, _BATCH_TOKENS[model.device.type]):
            mask = np.arange(lengths[batch].max()) < lengths[batch, None]
            ids = np.full(mask.shape, tokenizer.pad_token_id)
            framed = ((tokenizer.cls_token_id, *texts[n], tokenizer.sep_token_id) for n in batch)
            ids[mask] = [piece for text in framed for piece in text]
            real = torch.from_numpy(mask).to(model.device)
            with torch.inference_mode(), mixed_precision(model.device):
                pieces = torch.from_numpy(ids).to(model.device)
                states = model(pieces, attention_mask=key_mask(model, real))[0]
            yield batch, states.float(), real


class SentenceEncoder(_FrozenEncoder):
    """The mean of a unit's token states."""

    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        rows: dict[str, int] = {}
        wanted = [[rows.setdefault(unit, len(rows)) for unit in units] for units in documents]
        texts = [pieces[: self.settings.max_tokens] for pieces in self.pieces(list(rows))]
        vectors = np.empty((len(texts), self._model.config.hidden_size), np.float16)
        for batch, states, real in self._states(texts):
            means = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
            vectors[batch] = means.cpu().numpy()
        return [Encoded.of_vectors(vectors[positions]) for positions in wanted]


class ContextualEncoder(_FrozenEncoder):
    """The state of each unit's first piece."""

    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        tokenized = super().encode(documents)
        texts = [
            document.rows[first : first + _MAX_PIECES].tolist()
            for document in tokenized
            for first in range(0, len(document.rows), _MAX_PIECES)
        ]
        offsets = [0, *accumulate(map(len, texts))]
        vectors = np.empty((offsets[-1], self._model.config.hidden_size), np.float16)
        for batch, states, _ in self._states(texts):
            for n, text_states in zip(batch, states.cpu().numpy(), strict=True):
                vectors[offsets[n] : offsets[n + 1]] = text_states[1 : 1 + len(texts[n])]
        firsts = accumulate((len(document.rows) for document in tokenized), initial=0)
        return [
            Encoded.of_vectors(vectors[first + document.offsets[:-1]])
            for document, first in zip(tokenized, firsts, strict=False)
        ]
