"""The base of every settings class, and how settings are merged and checked."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from topicloom.errors import UserError, unknown_name


class Settings(BaseModel):
    """Frozen values that refuse a misspelt key. Subclasses hold no logic that jobs depend on."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key in values:
                if key not in cls.model_fields:
                    raise ValueError(unknown_name("setting", key, cls.model_fields))
        return values


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. Mappings merge at every depth; lists and other values are replaced."""
    result: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            below = result.get(key)
            if isinstance(value, Mapping):
                value = merged(below if isinstance(below, Mapping) else {}, value)
            result[key] = value
    return result


def validated[S: Settings](kind: type[S], values: Mapping[str, Any], *place: str) -> S:
    """Check `values`, which stand at `place` in the config."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "literal_error":
                choices = re.findall(r"'(.*?)'", problem["ctx"]["expected"])
                message = unknown_name("value", problem["input"], choices)
            where = ".".join(map(str, (*place, *problem["loc"])))
            problems.append(f"{where or 'config'}: {message}")
        raise UserError("\n".join(problems)) from None
