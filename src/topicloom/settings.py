"""The base of every settings class."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from topicloom.errors import unknown_name


class Settings(BaseModel):
    """Frozen values that refuse a misspelt key. Subclasses hold no logic that jobs depend on."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key in values:
                if key not in cls.model_fields:
                    raise ValueError(unknown_name("setting", key, cls.model_fields))
        return values
