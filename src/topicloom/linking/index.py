"""A knowledge base made ready for linking, in a SQLite file that follows its source.

Only names are indexed up front, and topics and word counts come from a sample. All else about an
entity is worked out when it is first a candidate, so start-up grows slowly with the entities.
"""

from __future__ import annotations

import hashlib
import io
import json
import logging
import math
import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.sparse import csr_array

from topicloom import __version__
from topicloom.errors import UserError
from topicloom.linking.keywords import MAX_CHARACTERS, description_words, keywords
from topicloom.linking.names import Names, bare_name, keys_of, shuffled
from topicloom.linking.settings import TopicSettings
from topicloom.linking.terms import BUCKETS, bucket, characters, terms
from topicloom.linking.tokens import name_key, tokenize
from topicloom.linking.topics import TopicModel
from topicloom.readers.knowledge_base import Entity, read_entities
from topicloom.readers.source import read_bytes

log = logging.getLogger(__name__)

MAX_BYTES = 2**30
_FORMAT = 2  # raise it when reading, tokens, keywords or the tables change
_KEPT_PROFILES = 20_000
_SCHEMA = """
    CREATE TABLE entities (id TEXT PRIMARY KEY, name, aliases, type, description, prior);
    CREATE TABLE vectors (encoder TEXT, id TEXT, vector BLOB, PRIMARY KEY (encoder, id));
    CREATE TABLE parts (name TEXT PRIMARY KEY, content);
"""


@dataclass(frozen=True, slots=True)
class Profile:
    """What is compared with a mention's context."""

    entity: Entity
    key: str  # of its main name
    keys: set[str]
    named: set[str]  # the other names in its description
    terms: set[str]
    qualifiers: set[str]  # the terms of its type, and of brackets after its name
    characters: set[str]
    words: str  # its description's tokens, between spaces
    topics: np.ndarray


class Index(Mapping[str, Entity]):
    def __init__(self, database: sqlite3.Connection, settings: TopicSettings) -> None:
        self._database, self._settings = database, settings
        parts = dict(database.execute("SELECT name, content FROM parts"))
        self.source: str = parts["source"]
        self.names = Names(json.loads(parts["names"]))
        self.topics = TopicModel(json.loads(parts["words"]), np.load(io.BytesIO(parts["topics"])))
        scale = math.log(parts["sampled"] + 1)
        spread = json.loads(parts["spread"])
        self._rarity = {term: 1 - math.log(count) / scale for term, count in spread.items()}
        self._profiles: dict[str, Profile] = {}
        self._bag = lru_cache(_KEPT_PROFILES)(self._weigh)
        self._entity = lru_cache(_KEPT_PROFILES)(self._read)

    @classmethod
    def of(cls, entities: Iterable[Entity], settings: TopicSettings) -> Index:
        """An index that lives in memory."""
        database = _connect(":memory:")
        _fill(database, list(entities), settings, "")
        return cls(database, settings)

    @classmethod
    def open(cls, path: Path, settings: TopicSettings, encoding: str | None = None) -> Index:
        """The cached index of the file, which is built first if it is missing or out of date."""
        data = read_bytes(path, MAX_BYTES)
        content = hashlib.sha256(data).hexdigest()
        source = f"{__version__} {_FORMAT} {settings.model_dump_json()} {encoding} {content}"
        place = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
        cached = cache_folder() / f"{place}.sqlite"
        with suppress(sqlite3.Error, OSError, ValueError, KeyError):
            if cached.is_file() and (index := cls(_connect(cached), settings)).source == source:
                return index
        entities = read_entities(data, str(path), encoding)
        del data
        log.info("indexing %d entities of %s", len(entities), path)
        try:
            cached.parent.mkdir(0o700, parents=True, exist_ok=True)
            # Two commands may build at once, so each has a draft of its own.
            with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
                with closing(_connect(draft := Path(folder, "index"))) as database:
                    _fill(database, entities, settings, source)
                os.replace(draft, cached)
        except (OSError, sqlite3.OperationalError) as error:
            log.warning(
                "the index is not cached, as %s can't be written (%s)", cached.parent, error
            )
            return cls.of(entities, settings)
        del entities
        return cls(_connect(cached), settings)

    def __getitem__(self, identifier: str) -> Entity:
        return self._entity(identifier)

    def __iter__(self) -> Iterator[str]:
        return (row[0] for row in self._database.execute("SELECT id FROM entities"))

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM entities").fetchone()[0]

    def _read(self, identifier: str) -> Entity:
        row = self._database.execute("SELECT * FROM entities WHERE id = ?", [identifier]).fetchone()
        if row is None:
            raise KeyError(identifier)
        return Entity(row[0], row[1], tuple(json.loads(row[2])), *row[3:])

    def rarity(self, found: Iterable[str]) -> float:
        """The sum of terms' inverse document frequencies, each between 0 and 1."""
        return math.fsum([self._rarity.get(term, 1.0) for term in found])

    def _weigh(self, identifier: str) -> tuple[np.ndarray, np.ndarray]:
        profile = self.profiles([identifier])[identifier]
        found = sorted(profile.terms | profile.named)
        weights = np.array([self._rarity.get(term, 1.0) for term in found], np.float32)
        return np.array([*map(bucket, found)], np.int32), weights / (np.linalg.norm(weights) or 1)

    def bags(self, ids: Sequence[str]) -> csr_array:
        """A row of unit length for each description, over hashed terms."""
        buckets, weights = zip(*map(self._bag, ids), strict=True)
        ends = np.cumsum([0, *map(len, buckets)])
        return csr_array(
            (np.concatenate(weights), np.concatenate(buckets), ends), (len(ids), BUCKETS)
        )

    def profiles(self, ids: Iterable[str]) -> dict[str, Profile]:
        wanted = dict.fromkeys(ids)
        if len(self._profiles) > _KEPT_PROFILES:
            self._profiles.clear()
        new = [self[identifier] for identifier in wanted if identifier not in self._profiles]
        if new:
            vectors = self.topics.vectors([_keywords(e, self.names, self._settings) for e in new])
            for entity, vector in zip(new, vectors, strict=True):
                self._profiles[entity.id] = _profile(entity, self.names, vector)
        return {identifier: self._profiles[identifier] for identifier in wanted}

    def forget(self) -> None:
        """Drop what was worked out about entities, to time a cold start."""
        self._profiles.clear()
        self._bag.cache_clear()
        with self._database:
            self._database.execute("DELETE FROM vectors")

    def vectors(self, encoder: str, ids: Iterable[str]) -> dict[str, np.ndarray]:
        """The encodings that are stored already."""
        query = "SELECT id, vector FROM vectors WHERE encoder = ? AND id = ?"
        rows = (self._database.execute(query, [encoder, entity]).fetchone() for entity in ids)
        return {row[0]: np.frombuffer(row[1], np.float32) for row in rows if row}

    def store_vectors(self, encoder: str, vectors: dict[str, np.ndarray]) -> None:
        rows = [(encoder, entity, vector.tobytes()) for entity, vector in vectors.items()]
        # If the file is busy or was replaced, they are merely encoded again next time.
        with suppress(sqlite3.OperationalError), self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def cache_folder() -> Path:
    return Path(os.environ.get("TOPICLOOM_CACHE") or user_cache_path("topicloom")) / "indexes"


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, check_same_thread=False)


def _keywords(entity: Entity, names: Names, settings: TopicSettings) -> list[str]:
    return keywords(description_words(entity, names), settings.keywords)


def _profile(entity: Entity, names: Names, topics: np.ndarray) -> Profile:
    words, keys = tokenize(entity.description[:MAX_CHARACTERS]).words, keys_of(entity)
    bare, qualifier = bare_name(entity.name)
    return Profile(
        entity,
        name_key(bare),
        keys,
        {key for _, _, key in names.find(words)} - keys,
        terms(words) | terms(tokenize(entity.name).words),
        terms(tokenize(f"{qualifier}; {entity.type}").words),
        characters(words),
        f" {' '.join(words)} ",
        topics,
    )


def _fill(
    database: sqlite3.Connection, entities: Sequence[Entity], settings: TopicSettings, source: str
) -> None:
    by_id = {entity.id: entity for entity in entities}
    if not by_id:
        raise UserError("the knowledge base holds no entities")
    if len(by_id) < len(entities):
        raise UserError(f"duplicate id '{Counter(e.id for e in entities).most_common(1)[0][0]}'")
    names = Names.of(entities)
    sample = [by_id[identifier] for identifier in shuffled(by_id)[: settings.max_entities]]
    documents = [_keywords(entity, names, settings) for entity in sample]
    topics = TopicModel.fit(documents, settings.topics, settings.passes, seed=0)
    profiles = (_profile(entity, names, np.zeros(0)) for entity in sample)
    spread = Counter(term for p in profiles for term in p.terms | p.named | p.characters)
    np.save(counts := io.BytesIO(), topics.counts)
    parts = {
        "source": source,
        "names": json.dumps(names.table, ensure_ascii=False),
        "words": json.dumps(topics.words),
        "topics": counts.getvalue(),
        "sampled": len(sample),
        "spread": json.dumps({term: count for term, count in spread.items() if count > 1}),
    }
    rows = ((e.id, e.name, json.dumps(e.aliases), e.type, e.description, e.prior) for e in entities)
    database.executescript(_SCHEMA)
    with database:
        database.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?)", rows)
        database.executemany("INSERT INTO parts VALUES (?, ?)", parts.items())
