"""Making transformers' beam search cheaper, without changing what it finds.

It gives each beam a copy of the encoder's keys and values, and reorders the copies at every step.
Here a dialogue's beams share one.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from torch import Tensor

# Each family's cross-attention module, and what that calls its mask.
_CROSS_ATTENTION = {"bart": ("encoder_attn", "attention_mask"), "t5": ("EncDecAttention", "mask")}


@contextmanager
def shared_cross_attention(model: Any, beams: int) -> Iterator[None]:
    if beams == 1 or model.config.model_type not in _CROSS_ATTENTION:
        yield
        return
    attention, mask = _CROSS_ATTENTION[model.config.model_type]

    def fold(_module: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """The beams become a run of queries from one dialogue."""
        (queries,) = args
        shared = {
            key: kwargs[key][::beams]
            for key in ("key_value_states", mask)
            if kwargs[key] is not None
        }
        return (queries.reshape(-1, beams, queries.shape[-1]),), kwargs | shared

    def unfold(_module: Any, _args: Any, outputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return outputs[0].flatten(0, 1)[:, None], *outputs[1:]

    def reorder(cache: Any, order: Tensor) -> Any:
        cache.self_attention_cache.reorder_cache(order)
        return cache

    with ExitStack() as hooks:
        for name, module in model.named_modules():
            if name.endswith(f".{attention}"):
                hooks.enter_context(module.register_forward_pre_hook(fold, with_kwargs=True))
                hooks.enter_context(module.register_forward_hook(unfold))
        model._reorder_cache = reorder
        hooks.callback(delattr, model, "_reorder_cache")
        yield
