"""Downloading a pretrained model, so that every later job can run offline."""

from pathlib import Path

from huggingface_hub import snapshot_download

from topicloom.errors import UserError

_NEEDED = ["*.json", "vocab.txt", "merges.txt", "*.model", "model*.safetensors"]


def download_model(name: str, cache: Path) -> None:
    try:
        snapshot_download(name, cache_dir=cache, allow_patterns=_NEEDED, ignore_patterns=["*/*"])
    except Exception as error:  # the client raises its HTTP library's errors too
        raise UserError(
            f"cannot download the pretrained model '{name}' from Hugging Face: {error}\n"
            "Run the `fetch` target on a machine with a network, or name a folder as its `model`."
        ) from error
