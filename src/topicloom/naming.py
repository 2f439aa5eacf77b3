"""Resolving the "module:attribute" names that registries hold."""

from importlib import import_module
from typing import Any


def resolve(target: str) -> Any:
    module, attribute = target.split(":")
    return getattr(import_module(module), attribute)
