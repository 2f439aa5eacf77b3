"""A knowledge base made ready for linking, in a SQLite file that follows its source.

Only names are indexed up front, and topics and word counts come from a sample. All else about an
entity is worked out when it is first a candidate, so start-up grows slowly with the entities.
"""

import hashlib
import json
import logging
import math
import os
import sqlite3
import sys
import tempfile
from collections import Counter, OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path
from scipy.sparse import csr_array

from topicloom import __version__
from topicloom.linking import catalogue
from topicloom.linking.catalogue import Catalogue, Database
from topicloom.linking.keywords import MAX_CHARACTERS, Gist
from topicloom.linking.names import bare_name, keys_of
from topicloom.linking.settings import TopicSettings
from topicloom.linking.terms import BUCKETS, bucket, characters, terms
from topicloom.linking.tokens import name_key, tokenize
from topicloom.linking.topics import TopicModel
from topicloom.readers.knowledge_base import Entity, stream_entities
from topicloom.readers.source import read_bytes

log = logging.getLogger(__name__)

MAX_BYTES = 2**30
_FORMAT = 3  # raise it when reading, tokens, keywords or the tables change
_KEPT_ENTITIES = 30_000  # whose names, keywords and bags stay in memory
_KEPT_TERMS = 1_500_000  # in the profiles that do: about 200 MB
_NOTES = """
    CREATE TABLE survey (source, topics, sampled, spread);
    CREATE TABLE vectors (encoder TEXT, id TEXT, vector BLOB, PRIMARY KEY (encoder, id));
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

    @property
    def size(self) -> int:
        return len(self.terms) + len(self.characters) + 20


class Index(Catalogue):
    """A catalogue, and `notes` on it: a `survey`, and the encodings that have been needed."""

    def __init__(
        self,
        entities: Database,
        notes: sqlite3.Connection,
        settings: TopicSettings,
        gists: Mapping[str, Gist] | None = None,
    ) -> None:
        super().__init__(entities)
        self._notes, self._settings, self._gists = notes, settings, gists
        self.source, topics, sampled, spread = notes.execute("SELECT * FROM survey").fetchone()
        self.topics = TopicModel.from_bytes(topics)
        scale = math.log(sampled + 1)
        self._rarity = {term: 1 - math.log(n) / scale for term, n in json.loads(spread).items()}
        self._profiles, self._kept_terms = OrderedDict[str, Profile](), 0
        self._bag = lru_cache(_KEPT_ENTITIES)(self._weigh)
        self._brief = lru_cache(_KEPT_ENTITIES)(self._summarise)

    @classmethod
    def of(cls, entities: Iterable[Entity], settings: TopicSettings) -> Index:
        """An index that lives in memory."""
        return cls._in_memory(enumerate(entities, 1), "kb", settings)

    @classmethod
    def _in_memory(
        cls, entities: Iterable[tuple[int, Entity]], name: str, settings: TopicSettings
    ) -> Index:
        _fill(database := _connect(":memory:"), entities, name, settings, "")
        return cls(database, database, settings)

    @classmethod
    def open(cls, path: Path, settings: TopicSettings, encoding: str | None = None) -> Index:
        """The cached index of the file, which is built first if it is missing or out of date."""
        data, name = read_bytes(path, MAX_BYTES), str(path)
        content = hashlib.sha256(data).hexdigest()
        source = f"{__version__} {_FORMAT} {settings.model_dump_json()} {encoding} {content}"
        place = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
        cached = cache_folder() / f"{place}.sqlite"

        def opened() -> Index:
            database = _connect(cached)
            return cls(database, database, settings)

        with suppress(sqlite3.Error, OSError, ValueError, KeyError, TypeError, BadZipFile):
            if cached.is_file() and (index := opened()).source == source:
                return index
        log.info("indexing %s", path)
        try:
            cached.parent.mkdir(0o700, parents=True, exist_ok=True)
            # Two commands may build at once, so each has a draft of its own.
            with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
                with catalogue.writing(draft := Path(folder, "index")) as database:
                    entities = stream_entities(BytesIO(data), name, encoding)
                    _fill(database, entities, name, settings, source)
                os.replace(draft, cached)
        except OSError as error:
            log.warning(
                "the index is not cached, as %s can't be written (%s)", cached.parent, error
            )
            return cls._in_memory(stream_entities(BytesIO(data), name, encoding), name, settings)
        return opened()

    def _summarise(self, identifier: str) -> tuple[list[str], list[str]]:
        gist = self._gists[identifier] if self._gists else Gist.of(self[identifier], self.names)
        return gist.keywords[: self._settings.keywords], [*map(sys.intern, gist.named)]

    def named(self, identifier: str) -> list[str]:
        """The other names in its description."""
        return self._brief(identifier)[1]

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
        found = dict.fromkeys(ids)
        new = {entity: self._brief(entity) for entity in found if entity not in self._profiles}
        vectors = self.topics.vectors([keywords for keywords, _ in new.values()]) if new else ()
        for (entity, (_, named)), vector in zip(new.items(), vectors, strict=True):
            profile = self._profiles[entity] = _profile(self[entity], named, vector.copy())
            self._kept_terms += profile.size
        for entity in found:
            self._profiles.move_to_end(entity)
        wanted = {entity: self._profiles[entity] for entity in found}
        while new and self._kept_terms > _KEPT_TERMS and len(self._profiles) > len(wanted):
            self._kept_terms -= self._profiles.popitem(last=False)[1].size
        return wanted

    def forget(self) -> None:
        """Drop what was worked out about entities, to time a cold start."""
        self._profiles, self._kept_terms = OrderedDict(), 0
        self._bag.cache_clear()
        self._brief.cache_clear()
        with self._notes:
            self._notes.execute("DELETE FROM vectors")

    def vectors(self, encoder: str, ids: Iterable[str]) -> dict[str, np.ndarray]:
        """The encodings that are stored already."""
        query = "SELECT id, vector FROM vectors WHERE encoder = ? AND id = ?"
        rows = (self._notes.execute(query, [encoder, entity]).fetchone() for entity in ids)
        return {row[0]: np.frombuffer(row[1], np.float32) for row in rows if row}

    def store_vectors(self, encoder: str, vectors: dict[str, np.ndarray]) -> None:
        rows = [(encoder, entity, vector.tobytes()) for entity, vector in vectors.items()]
        # If the file is busy or was replaced, they are merely encoded again next time.
        with suppress(sqlite3.OperationalError), self._notes:
            self._notes.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def cache_folder() -> Path:
    return Path(os.environ.get("TOPICLOOM_CACHE") or user_cache_path("topicloom")) / "indexes"


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, check_same_thread=False)


def _profile(entity: Entity, named: list[str], topics: np.ndarray) -> Profile:
    words = tokenize(entity.description[:MAX_CHARACTERS]).words
    bare, qualifier = bare_name(entity.name)
    return Profile(
        entity,
        name_key(bare),
        keys_of(entity),
        set(named),
        terms(words) | terms(tokenize(entity.name).words),
        terms(tokenize(f"{qualifier}; {entity.type}").words),
        characters(words),
        f" {' '.join(words)} ",
        topics,
    )


def _fill(
    database: sqlite3.Connection,
    entities: Iterable[tuple[int, Entity]],
    name: str,
    settings: TopicSettings,
    source: str,
) -> None:
    catalogue.add(database, entities)
    catalogue.finish(database, name)
    survey(Catalogue(database), database, settings, source)


def survey(
    entities: Catalogue, notes: sqlite3.Connection, settings: TopicSettings, source: str = ""
) -> None:
    """Begin the notes, with the topics of a sample of the entities and the spread of its terms."""
    documents, spread = [], Counter[str]()
    for entity in entities.stretch(range(settings.max_entities)):
        gist = Gist.of(entity, entities.names)
        documents.append(gist.keywords[: settings.keywords])
        profile = _profile(entity, gist.named, np.zeros(0))
        spread.update(profile.terms | profile.named | profile.characters)
    topics = TopicModel.fit(documents, settings.topics, settings.passes, seed=0)
    shared = {term: count for term, count in spread.items() if count > 1}
    row = source, topics.to_bytes(), len(documents), json.dumps(shared, sort_keys=True)
    notes.executescript(_NOTES)
    with notes:
        notes.execute("INSERT INTO survey VALUES (?, ?, ?, ?)", row)
