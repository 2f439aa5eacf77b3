"""A prepared corpus on disk: Arrow files, written as a stream and read through memory maps."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, overload

import pyarrow as pa

from topicloom.corpora.shards import WHOLE, MemoryMaps, Shard
from topicloom.documents import SPLITS, Section, Segmented, Split
from topicloom.integrity import reading, verify
from topicloom.outputs import file_digest, staged

FORMAT = 1
INDEX = "corpus.json"
BATCH = 128  # documents that the writer holds in memory for each split
SHARD = 64 * BATCH  # documents in a file

_POSITIONS = pa.list_(pa.int32())
_STRINGS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "units": _STRINGS,
        "starts": _POSITIONS,
        "levels": _POSITIONS,
        "titles": _STRINGS,
        "labels": _STRINGS,
        "paragraphs": _POSITIONS,
        "linked": _POSITIONS,
        "bold": _POSITIONS,
    }
)


def to_record(document: Segmented) -> dict[str, Any]:
    return {
        "id": document.id,
        "units": document.units,
        "starts": document.starts,
        "levels": [section.level for section in document.sections],
        "titles": [section.title for section in document.sections],
        "labels": [section.label for section in document.sections],
        "paragraphs": document.paragraphs,
        "linked": document.linked,
        "bold": document.bold,
    }


def from_record(row: dict[str, Any]) -> Segmented:
    sections = list(
        map(Section, row["starts"], row["levels"], row["titles"], row["labels"], strict=True)
    )
    marks = row["paragraphs"], row["linked"], row["bold"]
    return Segmented(row["id"], row["units"], sections, *marks)


class Corpus:
    """The splits of a prepared corpus, its topic classes, and a digest of its content."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        with reading(self.folder):
            index = json.loads((self.folder / INDEX).read_bytes())
            if index["format"] != FORMAT:
                raise ValueError(f"its format is {index['format']}, not {FORMAT}")
            self.topics: list[str] = index["topics"]
            self.digest: str = index["digest"]
            self._splits: dict[str, Any] = index["splits"]
            self.sizes = {name: int(self._splits[name]["documents"]) for name in SPLITS}
            for split in self._splits.values():
                for name, size in split["shards"].items():
                    if (self.folder / name).stat().st_size != size:
                        raise ValueError(f"{name} has the wrong size")

    def split(self, name: Split, shard: Shard = WHOLE) -> Sequence[Segmented]:
        """Its files are checked now, so that no damage comes to light hours into a job."""
        verify(self.folder, self._splits[name].get("digests", {}))
        files = [self.folder / file for file in self._splits[name]["shards"]]
        return _Documents(files, shard.of(self.sizes[name]))


class _Documents(Sequence[Segmented]):
    def __init__(self, files: list[Path], positions: range) -> None:
        self._files, self._positions = files, positions
        self._maps = MemoryMaps(self._open)

    def _open(self, number: int) -> Any:
        return pa.ipc.open_file(pa.memory_map(str(self._files[number])))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Documents, (self._files, self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, position: int) -> Segmented: ...

    @overload
    def __getitem__(self, position: slice) -> list[Segmented]: ...

    def __getitem__(self, position: int | slice) -> Segmented | list[Segmented]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        file, offset = divmod(self._positions[position], SHARD)
        batch = self._maps[file].get_batch(offset // BATCH)
        return from_record(batch.slice(offset % BATCH, 1).to_pylist()[0])

    def __iter__(self) -> Iterator[Segmented]:
        position, end = self._positions.start, self._positions.stop
        while position < end:
            file, offset = divmod(position, SHARD)
            batch = self._open(file).get_batch(offset // BATCH)
            rows = batch.slice(offset % BATCH, end - position).to_pylist()
            yield from map(from_record, rows)
            position += len(rows)


class _SplitWriter:
    def __init__(self, folder: Path, split: Split) -> None:
        self._folder = folder
        self._split = split
        self._pending: list[dict[str, Any]] = []
        self._shards: list[Path] = []
        self._open = ExitStack()
        self._written = 0
        self.digest = hashlib.sha256()

    def add(self, document: Segmented) -> None:
        self._pending.append(to_record(document))
        self.digest.update(json.dumps(self._pending[-1]).encode())
        if len(self._pending) == BATCH:
            self._flush()

    def _flush(self) -> None:
        if self._written % SHARD == 0:
            self.close()
            self._shards.append(self._folder / f"{self._split}-{len(self._shards):05}.arrow")
            sink = self._open.enter_context(pa.OSFile(str(self._shards[-1]), "wb"))
            self._writer = self._open.enter_context(pa.ipc.new_file(sink, _SCHEMA))
        self._writer.write_batch(pa.RecordBatch.from_pylist(self._pending, _SCHEMA))
        self._written += len(self._pending)
        self._pending.clear()

    def finish(self) -> dict[str, Any]:
        if self._pending:
            self._flush()
        self.close()
        digests = {shard.name: file_digest(shard) for shard in self._shards}
        sizes = {shard.name: shard.stat().st_size for shard in self._shards}
        return {"documents": self._written, "shards": sizes, "digests": digests}

    def close(self) -> None:
        self._open.close()


def write_corpus(folder: Path, documents: Iterable[tuple[Split, Segmented]]) -> None:
    """Write documents in the order given. The folder appears only once it is whole."""
    with staged(folder) as draft, ExitStack() as stack:
        draft.mkdir()
        writers = {name: stack.enter_context(closing(_SplitWriter(draft, name))) for name in SPLITS}
        labels: set[str] = set()
        for split, document in documents:
            writers[split].add(document)
            labels.update(section.label for section in document.sections)
        digests = b"".join(writer.digest.digest() for writer in writers.values())
        index = {
            "format": FORMAT,
            "digest": hashlib.sha256(digests).hexdigest(),
            "topics": sorted(labels - {""}),
            "splits": {name: writer.finish() for name, writer in writers.items()},
        }
        (draft / INDEX).write_text(json.dumps(index, indent=1) + "\n")
