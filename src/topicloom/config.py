"""The workflow's config: config.yaml, then its preset, then the user's overrides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, NonNegativeInt, PositiveInt

from topicloom.corpora.settings import CorpusSettings
from topicloom.encoders.settings import EncoderSettings
from topicloom.errors import UserError, unknown_name
from topicloom.linking.settings import LinkingSettings
from topicloom.segmentation.experiments import SegmentationSettings
from topicloom.settings import Settings, merged, validated
from topicloom.summarization.settings import SummarizationSettings
from topicloom.training.settings import Device

Track = Literal["segmentation", "linking", "summarization"]
_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]


class SpeedSettings(Settings):
    """Of the training benchmark."""

    steps: Annotated[int, Field(ge=2)]
    corpus: str
    linking_corpus: str


class Config(Settings):
    preset: Annotated[str, Field(pattern=r"^[\w-]+$")]
    description: str = ""
    tracks: Annotated[list[Track], Field(min_length=1)]
    seeds: Annotated[list[NonNegativeInt], Field(min_length=1)]
    device: Device
    threads: PositiveInt
    mirror: str | None = None
    downloads: str
    speed: SpeedSettings
    corpora: dict[str, CorpusSettings]
    encoders: dict[str, EncoderSettings]
    segmentation: SegmentationSettings
    linking: LinkingSettings = LinkingSettings()
    summarization: SummarizationSettings


def load_config(overrides: Mapping[str, Any]) -> Config:
    """`overrides` has the shape of config.yaml, so it may change presets or add its own."""
    text = (WORKFLOW / "config.yaml").read_text("utf-8")
    base = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    overrides = _with_nulls(overrides)
    presets, own_presets = base.pop("presets"), overrides.pop("presets", None) or {}
    name = str(overrides.get("preset", base["preset"]))
    if name not in presets | own_presets:
        raise UserError(unknown_name("preset", name, presets | own_presets))
    own = dict(own_presets.get(name) or {})
    parent = own.pop("like", name)
    if parent != name and parent not in presets:
        raise UserError(unknown_name("preset", parent, presets))
    values = merged(base, presets.get(parent, {}), overrides, own, {"preset": name})
    _refuse_near_misses(values, base, "corpora", "corpus", "format")
    _refuse_near_misses(values, base, "encoders", "encoder", "kind")
    return validated(Config, values)


def _refuse_near_misses(values: Any, base: Any, block: str, kind: str, required: str) -> None:
    """An entry without its required key is likelier a misspelt override than a new entry."""
    for name, entry in values[block].items() if isinstance(values[block], dict) else ():
        if isinstance(entry, dict) and required not in entry:
            advice = f"A new {kind} needs a `{required}`."
            raise UserError(f"{block}: {unknown_name(kind, name, base[block])} {advice}")


def _with_nulls(value: Any) -> Any:
    """Snakemake hands over nested --config values as strings, null among them."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(item) for key, item in value.items()}
    return None if value in ("null", "None", "~") else value
