"""Loading pretrained transformers, by Hugging Face name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from topicloom.errors import UserError


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    import transformers

    transformers.logging.set_verbosity_error()  # it lists every layer that we leave out
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except OSError as error:
        raise UserError(f"cannot load the pretrained model '{name}': {error}") from error


def load_tokenizer(name: str) -> Any:
    with _loading(name) as transformers:
        return transformers.AutoTokenizer.from_pretrained(name)


def load_config(name: str) -> Any:
    with _loading(name) as transformers:
        return transformers.AutoConfig.from_pretrained(name)


def load_transformer(name: str, layers: int | None = None, **config: Any) -> Any:
    """The encoder in float32 and eval mode, without its pooler, cut to its first `layers`."""
    if layers is not None:
        config["num_hidden_layers"] = min(layers, load_config(name).num_hidden_layers)
    with _loading(name) as transformers:
        model = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, dtype="float32", **config
        )
    model.pooler = None
    return model.eval()


def load_seq2seq(name: str, **config: Any) -> Any:
    """An encoder with its decoder, in float32 and eval mode."""
    if not load_config(name).is_encoder_decoder:
        raise UserError(f"'{name}' is not an encoder-decoder model, as BART and T5 are")
    with _loading(name) as transformers:
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, use_safetensors=True, dtype="float32", **config
        )
