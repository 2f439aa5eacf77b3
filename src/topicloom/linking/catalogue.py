"""A knowledge base in SQLite. Of all its entities, only a trie of their names is in memory."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from marisa_trie import Trie

from topicloom.linking.names import Names, keys_of, lot, shuffled
from topicloom.readers.knowledge_base import Entity, duplicate_id, no_entities

_KEPT = 20_000  # entities, and names with their meanings
_FIELDS = "id, name, aliases, type, description, prior"
_TABLES = f"CREATE TABLE entities (lot, line, {_FIELDS}); CREATE TABLE names (key, id);"
# `numbers` has them in the order of `shuffled`, so that any stretch is a random sample.
_LOOKUPS = """
    CREATE INDEX by_key ON names (key, id);
    CREATE TABLE numbers (number INTEGER PRIMARY KEY, id UNIQUE);
    INSERT INTO numbers (id) SELECT id FROM entities ORDER BY lot, id;
    CREATE TABLE trie (content);
"""


class ReadOnly:
    """A file that never changes. It takes no locks, which a cluster's disks may lack."""

    def __init__(self, path: Path) -> None:
        self._address = f"{path.absolute().as_uri()}?immutable=1"
        self._by_process: dict[int, sqlite3.Connection] = {}  # none survives a fork

    @property
    def connection(self) -> sqlite3.Connection:
        if (process := os.getpid()) not in self._by_process:
            self._by_process[process] = sqlite3.connect(self._address, uri=True)
        return self._by_process[process]

    def execute(self, query: str, values: Any = ()) -> sqlite3.Cursor:
        return self.connection.execute(query, values)


Database = sqlite3.Connection | ReadOnly


class Catalogue(Mapping[str, Entity]):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._entity = lru_cache(_KEPT)(self._read)

    @cached_property
    def names(self) -> Names:
        (content,) = self._database.execute("SELECT content FROM trie").fetchone()
        trie = Trie().frombytes(content)
        return Names(_Meanings(self._database, trie), trie)

    def __getitem__(self, identifier: str) -> Entity:
        return self._entity(identifier)

    def __iter__(self) -> Iterator[str]:
        return (row[0] for row in self._database.execute("SELECT id FROM numbers ORDER BY id"))

    def __len__(self) -> int:
        return self._database.execute("SELECT max(number) FROM numbers").fetchone()[0]

    def number(self, identifier: str) -> int:
        """Its position in the shuffled order."""
        return self._row("SELECT number FROM numbers WHERE id = ?", identifier)[0] - 1

    def stretch(self, numbers: range) -> Iterator[Entity]:
        query = (
            f"SELECT {_FIELDS} FROM numbers JOIN entities USING (id) "
            "WHERE number > ? AND number <= ? ORDER BY number"
        )
        return map(_entity, self._database.execute(query, [numbers.start, numbers.stop]))

    def _read(self, identifier: str) -> Entity:
        return _entity(self._row(f"SELECT {_FIELDS} FROM entities WHERE id = ?", identifier))

    def _row(self, query: str, identifier: str) -> Any:
        if (row := self._database.execute(query, [identifier]).fetchone()) is None:
            raise KeyError(identifier)
        return row


def _entity(row: Any) -> Entity:
    return Entity(row[0], row[1], tuple(json.loads(row[2])), *row[3:])


class _Meanings(Mapping[str, list[str]]):
    def __init__(self, database: Database, keys: Trie) -> None:
        self._database, self._keys = database, keys
        self._ids = lru_cache(_KEPT)(self._read)

    def _read(self, key: str) -> list[str]:
        rows = self._database.execute("SELECT id FROM names WHERE key = ?", [key])
        return shuffled(row[0] for row in rows)

    def __getitem__(self, key: str) -> list[str]:
        if not (ids := self._ids(key)):
            raise KeyError(key)
        return ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


@contextmanager
def writing(draft: Path) -> Iterator[sqlite3.Connection]:
    """A new file that no one else sees yet, so it needs neither locks nor a journal."""
    try:
        with closing(sqlite3.connect(f"{draft.absolute().as_uri()}?nolock=1", uri=True)) as opened:
            opened.execute("PRAGMA journal_mode = OFF")
            yield opened
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot write {draft}: {error}") from error


def add(database: sqlite3.Connection, entities: Iterable[tuple[int, Entity]]) -> None:
    """Begin a catalogue, or a part of one. Each entity comes with its line."""
    database.executescript(_TABLES)
    with database:
        for line, own in entities:
            row = own.id, own.name, json.dumps(own.aliases), own.type, own.description, own.prior
            keys = [(key, own.id) for key in sorted(keys_of(own))]
            database.execute(
                "INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (lot(own.id), line, *row)
            )
            database.executemany("INSERT INTO names VALUES (?, ?)", keys)


def absorb(database: sqlite3.Connection, part: Path) -> None:
    database.execute("ATTACH ? AS part", [f"{part.absolute().as_uri()}?immutable=1"])
    database.executescript(
        "INSERT INTO main.entities SELECT * FROM part.entities;"
        "INSERT INTO main.names SELECT * FROM part.names; DETACH part"
    )


def finish(database: sqlite3.Connection, name: str) -> None:
    """Check the entities as a whole, and make them ready to look up. `name` is their file's."""
    database.execute("CREATE INDEX by_id ON entities (id, line, lot)")
    twice = database.execute(
        "SELECT id, min(line), max(line) FROM entities GROUP BY id HAVING count(*) > 1 ORDER BY 3"
    ).fetchone()
    if twice:
        raise duplicate_id(name, *twice)
    if not database.execute("SELECT id FROM entities").fetchone():
        raise no_entities(name)
    database.executescript(_LOOKUPS)
    trie = Trie(row[0] for row in database.execute("SELECT DISTINCT key FROM names"))
    with database:
        database.execute("INSERT INTO trie VALUES (?)", [trie.tobytes()])
