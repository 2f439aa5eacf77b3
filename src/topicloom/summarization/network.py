"""A pretrained encoder-decoder whose decoder may also attend to a dialogue's graphs."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

from topicloom.encoders.pretrained import key_mask
from topicloom.errors import UserError
from topicloom.summarization.beams import shared_cross_attention
from topicloom.summarization.examples import Batch
from topicloom.summarization.settings import DecodingSettings, ModelSettings
from topicloom.training.devices import quickest_dtype

if TYPE_CHECKING:
    from topicloom.summarization.fusion import GraphModules


class Network(nn.Module):
    def __init__(self, backbone: Any, settings: ModelSettings) -> None:
        super().__init__()
        self.backbone = backbone
        self.graphs: GraphModules | None = None
        if settings.graphs.kinds:
            from topicloom.summarization.fusion import GraphModules

            config = backbone.config
            if config.model_type != "bart":
                raise UserError(f"graphs need a BART model, and {settings.backbone} is not one")
            self.graphs = GraphModules(settings, config.d_model, config.decoder_layers)

    def suit(self, device: torch.device) -> None:
        """In bfloat16 on a CPU, plain matrix products attend several times faster than torch's
        fused kernel."""
        if device.type == "cpu" and quickest_dtype(device) == torch.bfloat16:
            for part in self.backbone.modules():
                if isinstance(part, PreTrainedModel):  # T5's stacks each have their own config
                    part.set_attn_implementation("eager")

    def read(self, text: Mapping[str, Tensor]) -> Tensor:
        mask = key_mask(self.backbone, text["attention_mask"])
        return self.backbone.get_encoder()(text["input_ids"], attention_mask=mask).last_hidden_state

    def read_phrases(self, phrases: Mapping[str, Tensor]) -> Tensor:
        real = phrases["attention_mask"][..., None]
        return (self.read(phrases) * real).sum(1) / real.sum(1)

    def forward(self, batch: Batch) -> Tensor:
        """The logits of each token of the labels, given those before it."""
        shifted = self.backbone.prepare_decoder_input_ids_from_labels(batch["labels"])
        with self._having_read(batch) as inputs:
            inputs["attention_mask"] = key_mask(self.backbone, inputs["attention_mask"])
            if inputs["attention_mask"].dim() == 4:  # or the host would read the decoder's too
                every = shifted.new_ones(1, 1, shifted.shape[1], shifted.shape[1], dtype=torch.bool)
                inputs["decoder_attention_mask"] = every.tril()
            return self.backbone(**inputs, decoder_input_ids=shifted, use_cache=False).logits

    def generate(self, batch: Batch, settings: DecodingSettings) -> Tensor:
        search = {"length_penalty": settings.length_penalty, "early_stopping": True}
        with (
            self._having_read(batch) as inputs,
            shared_cross_attention(self.backbone, settings.beams),
        ):
            return self.backbone.generate(
                **inputs,
                **search if settings.beams > 1 else {},
                do_sample=False,
                num_beams=settings.beams,
                max_new_tokens=settings.max_tokens,
                no_repeat_ngram_size=settings.no_repeat_ngram,
            )

    @contextmanager
    def _having_read(self, batch: Batch) -> Iterator[dict[str, Any]]:
        """Yield the decoder's inputs. Meanwhile its layers attend to the batch's graphs."""
        states = batch["states"] if "states" in batch else self.read(batch["source"])
        with ExitStack() as hooks:
            if self.graphs is not None:
                nodes = {kind: self._nodes(kind, batch, states) for kind in batch["graphs"]}
                for layer, fusion, memories in zip(
                    self.backbone.get_decoder().layers,
                    self.graphs.layers,
                    self.graphs(nodes, batch["graphs"]),
                    strict=True,
                ):
                    hook = partial(_fused, fusion, memories)
                    hooks.enter_context(layer.encoder_attn_layer_norm.register_forward_hook(hook))
            yield {
                "encoder_outputs": BaseModelOutput(last_hidden_state=states),
                "attention_mask": batch["source"]["attention_mask"].long(),
            }

    def _nodes(self, kind: str, batch: Batch, states: Tensor) -> Tensor:
        """A node is the mean of its tokens' states."""
        graph = batch["graphs"][kind]
        if kind == "action":
            phrases = batch.get("phrase_states")
            if phrases is None:
                phrases = torch.cat([self.read_phrases(part) for part in batch["phrases"]])
            return phrases.index_select(0, graph["rows"]).to(states.dtype)
        first, last = graph["spans"][graph["slots"]][..., None].unbind(2)
        places = torch.arange(states.shape[1], device=states.device)
        shares = ((first <= places) & (places < last)) / (last - first)
        return (shares.to(states.dtype) @ states).flatten(0, 1).index_select(0, graph["places"])


def _fused(fusion: nn.Module, memories: Any, _norm: Any, _inputs: Any, states: Tensor) -> Tensor:
    return fusion(states, memories)
