"""Loading pretrained transformers, by Hugging Face name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from typing import Any

from safetensors import SafetensorError

from topicloom.errors import UserError

# These hand a mask of four dimensions to their attention as it is.
_PLAIN_ATTENTION = {"bert", "roberta", "xlm-roberta", "bart"}


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    import transformers

    transformers.logging.set_verbosity_error()  # it lists every layer that we leave out
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except OSError as error:
        raise UserError(f"cannot load the pretrained model '{name}': {error}") from error
    except (SafetensorError, JSONDecodeError) as error:
        raise UserError(
            f"the pretrained model '{name}' is damaged ({error}). Delete its folder, which for a "
            f"download is models--{name.replace('/', '--')}, and fetch it again."
        ) from error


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


def key_mask(model: Any, real: Any) -> Any:
    """The attention mask for batch x tokens flags. Given those as they are, transformers looks
    whether all are set, and for that the host waits for the GPU."""
    config = model.config
    plain = config.model_type in _PLAIN_ATTENTION and config._attn_implementation == "sdpa"
    return real[:, None, None].bool() if plain else real


def load_seq2seq(name: str, **config: Any) -> Any:
    """An encoder with its decoder, in float32 and eval mode."""
    if not load_config(name).is_encoder_decoder:
        raise UserError(f"'{name}' is not an encoder-decoder model, as BART and T5 are")
    with _loading(name) as transformers:
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, use_safetensors=True, dtype="float32", **config
        )
