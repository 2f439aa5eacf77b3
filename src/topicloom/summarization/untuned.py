"""Summarisers that need no training."""

from collections.abc import Sequence

from topicloom.documents import Turn
from topicloom.encoders.pretrained import load_config
from topicloom.summarization.settings import ModelSettings
from topicloom.summarization.transcripts import line

_PROMPT = "Summarize this dialogue:\n\n"
_T5_TOKENS = 512  # it has no hard limit, but was mostly trained on no more


def lead3(turns: Sequence[Turn]) -> str:
    """The trivial baseline: the first three turns."""
    return "\n".join(map(line, turns[:3]))


def untuned_settings(name: str) -> ModelSettings:
    """For a pretrained model as it is. T5 models are told what to do; others already know."""
    config, settings = load_config(name), ModelSettings(backbone=name)
    if "t5" in config.model_type:
        return settings.model_copy(update={"prompt": _PROMPT, "source_tokens": _T5_TOKENS})
    window = min(getattr(config, "max_position_embeddings", _T5_TOKENS), settings.source_tokens)
    return settings.model_copy(update={"source_tokens": window})
