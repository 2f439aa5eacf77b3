"""topicloom finds the topical structure of text."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Imported on first use, so that a command pays only for the track that it runs.
_PUBLIC = {
    "Dialogue": "topicloom.documents",
    "Document": "topicloom.documents",
    "Linker": "topicloom.linking.linker",
    "Segment": "topicloom.documents",
    "Segmenter": "topicloom.segmentation.segmenter",
    "Summarizer": "topicloom.summarization.summarizer",
    "UserError": "topicloom.errors",
    "action_graph": "topicloom.summarization.actions",
    "read": "topicloom.readers.files",
}
__all__ = [*_PUBLIC]


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'topicloom' has no attribute '{name}'")
    return getattr(import_module(_PUBLIC[name]), name)
