"""A LangChain text splitter. It needs the `langchain` extra."""

from copy import deepcopy
from pathlib import Path
from typing import Any

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'the LangChain splitter needs an extra: in the checkout, pip install ".[langchain]"'
    ) from error

from topicloom.documents import Segment
from topicloom.segmentation.segmenter import Segmenter


class TopicTextSplitter(TextSplitter):
    """A chunk for each topic, of at most `chunk_size` characters. Chunks don't overlap.

    Each document's metadata gains `start_index`, `end_index`, `keywords` and `score`.
    """

    def __init__(self, model: str | Path | Segmenter = "fast", chunk_size: int = 4000) -> None:
        super().__init__(chunk_size=chunk_size, chunk_overlap=0)
        self.segmenter = model if isinstance(model, Segmenter) else Segmenter.load(model)

    def split_text(self, text: str) -> list[str]:
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        # The base class searches for each chunk, and so misplaces text that is repeated.
        found = self.segmenter(texts, max_chars=self._chunk_size)
        return [
            _document(segment, metadata)
            for segments, metadata in zip(found, metadatas or [{}] * len(texts), strict=True)
            for segment in segments
            if not segment.text.isspace()
        ]


def _document(segment: Segment, metadata: dict[Any, Any]) -> Document:
    text = segment.text.strip()
    start = segment.end - len(segment.text.lstrip())
    own = {
        "start_index": start,
        "end_index": start + len(text),
        "keywords": ", ".join(segment.keywords),  # several vector stores refuse lists
        "score": segment.score,
    }
    return Document(page_content=text, metadata=deepcopy(metadata) | own)
