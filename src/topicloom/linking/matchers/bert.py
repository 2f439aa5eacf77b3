"""The paper's matcher (section 3.2), and the DeepMatch baseline that it extends."""

from typing import Any

import torch
from torch import Tensor, nn

from topicloom.encoders.pretrained import key_mask
from topicloom.linking.matchers.pairs import PairBatch


class BertMatcher(nn.Module):
    """[CLS] joined with the mention's first and last vectors. DeepMatch has [CLS] alone."""

    def __init__(self, encoder: Any, dropout: float, with_mention: bool) -> None:
        super().__init__()
        self.encoder, self.with_mention = encoder, with_mention
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(encoder.config.hidden_size * (3 if with_mention else 1), 1)

    def forward(self, batch: PairBatch) -> Tensor:
        """The logit of each pair's match score."""
        segmented = getattr(self.encoder.config, "type_vocab_size", 0) > 1
        inputs = {"token_type_ids": batch.segments} if segmented else {}
        mask = key_mask(self.encoder, batch.mask)
        states = self.encoder(batch.ids, attention_mask=mask, **inputs).last_hidden_state
        features = states[:, 0]
        if self.with_mention:
            ends = states.take_along_dim(batch.ends[:, :, None], 1)
            features = torch.cat([features, ends.flatten(1)], 1)
        return self.output(self.dropout(features))[:, 0]
