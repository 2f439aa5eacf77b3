"""Opening the summariser that a user names."""

from pathlib import Path

from topicloom.errors import UserError, unknown_name
from topicloom.summarization.model import Model
from topicloom.summarization.settings import BART, FLAN
from topicloom.summarization.untuned import untuned_settings
from topicloom.training.devices import choose_device
from topicloom.training.folders import CONFIG
from topicloom.training.settings import Device

SHORT_NAMES = {
    "flan-t5-base": FLAN,
    "flan-t5-small": "google/flan-t5-small",
    "flan-t5-large": "google/flan-t5-large",
    "bart-base": BART,
}
_ENGLISH_BARTS = ("bart-base", "bart-large", "bart-large-cnn", "bart-large-xsum")


def open_model(model: str | Path, device: Device) -> Model:
    """A saved summariser's folder, or a pretrained model by its short or Hugging Face name."""
    name, folder = SHORT_NAMES.get(str(model), str(model)), Path(model).expanduser()
    if folder.is_dir() and name == str(model):
        if not (folder / CONFIG).is_file() or b'"model_type"' not in (folder / CONFIG).read_bytes():
            return Model.load(folder, choose_device(device))
        name = str(folder)  # as transformers saves one
    elif (
        model not in (*SHORT_NAMES, *SHORT_NAMES.values())
        and "/" in name
        and folder.parent.is_dir()
    ):
        raise UserError(f"{model}: no such folder")  # and no name to send to Hugging Face
    elif name.count("/") != 1 or name.startswith(("/", ".", "~")):
        advice = "Or give a model's folder, or its Hugging Face name as OWNER/NAME."
        raise UserError(f"{unknown_name('model', name, [*SHORT_NAMES, 'lead3'])} {advice}")
    return Model.pretrained(untuned_settings(name), choose_device(device))


def reads_only_english(model: Model) -> bool:
    """Of another model we know nothing, so it gets whatever its user gives it."""
    name = model.settings.backbone.lower().rstrip("/").rpartition("/")[2]
    english = name.startswith(("flan-t5", "t5-", "distilbart")) or name in _ENGLISH_BARTS
    return english or bool({"action", "discourse"} & {*model.settings.graphs.kinds})
