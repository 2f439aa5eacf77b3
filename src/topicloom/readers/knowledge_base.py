"""Knowledge bases: CCKS kb.json, JSON Lines, CSV and xlsx."""

import logging
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import PurePath
from typing import Any, BinaryIO

from topicloom.errors import UserError
from topicloom.readers.jsons import (
    Records,
    is_json,
    is_json_lines,
    json_records,
    line_records,
    scalar_text,
)
from topicloom.readers.sheets import SUFFIXES, Table, as_list, table_or_records
from topicloom.readers.source import as_text

log = logging.getLogger(__name__)

_HEADINGS = {
    "id": "id entityid subjectid kbid identifier 编号 編號 实体编号 实体id 實體id 标识 编码",
    "name": "name entityname subject entity title label 名称 名稱 实体名称 實體名稱 实体 名字 姓名",
    "aliases": "aliases alias synonyms othernames alsoknownas aka alternativenames alternatenames "
    "altnames altlabels 别名 別名 别称 別稱 同义词 同義詞",
    "type": "type types entitytype category 类型 類型 类别 類別 分类 分類 实体类型",
    "description": "description desc data abstract summary 描述 简介 簡介 说明 說明 摘要",
    "prior": "prior popularity 先验 先驗 热度 熱度 流行度",
}
# A heading's field, and its precedence: `name` wins over `title` where a table has both.
_FIELDS = {
    heading: (field, rank)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split())
}
_REQUIRED = ("id", "name", "description")
_SEPARATORS = [re.compile(marks) for marks in (r"[|｜\n]", r"[;；]", "、")]
_COMMA = re.compile(r"[,，](?!\s*(?:inc|ltd|llc|jr|sr|co)\b|\d{3}\b)", re.IGNORECASE)
_CCKS_FIRST = {"义项描述": 0, "摘要": 1}  # what a truncated description must keep


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str = ""  # several are joined by |
    description: str = ""
    prior: float | None = None  # any measure of popularity, such as a count


def is_knowledge_base(data: bytes, name: str, encoding: str | None = None) -> bool:
    if PurePath(name).suffix.lower() in SUFFIXES:
        return True
    text = as_text(data, name, encoding)
    try:
        _, first = next(json_records(text, name)) if is_json(text, name) else (0, {})
    except StopIteration, UserError:
        return False
    is_text = first.keys() & {"text", "dialogue", "messages"}
    return not is_text and {"id", "name"} <= _columns(tuple(first)).keys()


def read_entities(data: bytes, name: str, encoding: str | None = None) -> list[Entity]:
    """The entities in the file called `name`. Its form is told from its content."""
    entities, lines = [], dict[str, int]()
    for line, entity in stream_entities(BytesIO(data), name, encoding):
        if entity.id in lines:
            raise duplicate_id(name, entity.id, lines[entity.id], line)
        lines[entity.id] = line
        entities.append(entity)
    if not entities:
        raise no_entities(name)
    return entities


def stream_entities(
    file: BinaryIO,
    name: str,
    encoding: str | None = None,
    wanted: Callable[[int], bool] = lambda line: True,
) -> Iterator[tuple[int, Entity]]:
    """Those on the `wanted` lines, with their line. Only JSON Lines is not read whole."""
    found = (
        line_records(file, name, wanted)
        if not encoding and is_json_lines(file)
        else table_or_records(file.read(), name, encoding, _rate)
    )
    records = _table_fields(found, name) if isinstance(found, Table) else _json_fields(found, name)
    return ((line, _entity(record, f"{name}:{line}")) for line, record in records if wanted(line))


def duplicate_id(name: str, identifier: str, first: int, line: int) -> UserError:
    return UserError(f"{name}:{line}: duplicate id '{identifier}', first used on line {first}")


def no_entities(name: str) -> UserError:
    return UserError(f"{name}: the knowledge base holds no entities")


@lru_cache(maxsize=256)
def _columns(headings: tuple[str, ...]) -> dict[str, int]:
    """Where each field stands among `headings`."""
    found = []
    for position, heading in enumerate(headings):
        plain = re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
        if plain in _FIELDS:
            found.append((*_FIELDS[plain], position))
    return {field: position for field, _, position in sorted(found, reverse=True)}


def _rate(cells: list[str]) -> int:
    return len(_columns(tuple(cells)))


def _check_columns(headings: tuple[str, ...], place: str) -> None:
    columns = _columns(headings)
    if missing := [field for field in _REQUIRED if field not in columns]:
        found = ", ".join(heading[:40] for heading in headings[:12] if heading)
        raise UserError(
            f"{place}: there is no '{missing[0]}' column (found: {found}). A knowledge base has "
            "id, name and description, and may have aliases, type and prior."
        )
    for position, heading in enumerate(headings):
        if position in columns.values() or not heading:
            continue
        if headings.index(heading) in columns.values():
            raise UserError(f"{place}: there are two '{heading}' columns")
        log.warning("%s: the column '%s' is not used", place, heading)


def _json_fields(records: Records, name: str) -> Records:
    first, keys = 0, dict[str, Any]()
    for line, record in records:
        first = first or line
        keys |= record
        columns, values = _columns(tuple(record)), list(record.values())
        yield line, {field: values[position] for field, position in columns.items()}
    if first:
        _check_columns(tuple(keys), f"{name}:{first}")


def _table_fields(table: Table, name: str) -> Records:
    if not table.header:
        return
    _check_columns(tuple(table.header), f"{name}:{table.line}")
    columns = _columns(tuple(table.header))
    records: list[tuple[int, dict[str, Any]]] = [
        (line, {field: cells[at] for field, at in columns.items()}) for line, cells in table.rows
    ]
    _check_points({line: record.get("prior", "") for line, record in records}, name)
    # A comma may be part of a name. It separates aliases only where nothing else does.
    commas = not any(
        marks.search(record.get("aliases", "")) for _, record in records for marks in _SEPARATORS
    )
    for line, record in records:
        record["aliases"] = _split(record.get("aliases", ""), record["name"], commas)
        yield line, record


def _check_points(priors: dict[int, str], name: str) -> None:
    """1.200 may be a count with its thousands marked, unless the column shows decimal points."""
    grouped = [line for line, cell in priors.items() if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell)]
    if grouped and sum("." in cell for cell in priors.values()) == len(grouped) < len(priors):
        raise UserError(
            f"{name}:{grouped[0]}: the prior '{priors[grouped[0]]}' can be read two ways: "
            "write thousands without a point, or a fraction with a fourth decimal"
        )


def _split(cell: str, name: str, commas: bool) -> Iterable[Any]:
    if (listed := as_list(cell)) is not None:
        return listed
    for marks in _SEPARATORS:
        if marks.search(cell):
            return marks.split(cell.replace("\r", ""))
    inverted = sorted(cell.replace(",", " ").split()) == sorted(name.split())  # Finch, Marlow
    return _COMMA.split(cell) if commas and not inverted else [cell]


def _entity(record: dict[str, Any], place: str) -> Entity:
    def text(field: str, value: Any) -> str:
        return value.strip() if isinstance(value, str) else scalar_text(value, f"'{field}'", place)

    def texts(field: str, values: Any) -> list[str]:
        cleaned = (text(field, value) for value in values)
        return [value for value in dict.fromkeys(cleaned) if value]

    identifier, name = text("id", record.get("id")), text("name", record.get("name"))
    if not identifier or not name:
        raise UserError(f"{place}: this entity has no '{'name' if identifier else 'id'}'")
    aliases, types, description = (record.get(key) for key in ("aliases", "type", "description"))
    if not isinstance(aliases, list):
        aliases = _split(text("aliases", aliases), name, commas=True)
    if isinstance(description, list):
        description = _attributes(description, place)
    return Entity(
        identifier,
        name,
        tuple(texts("aliases", aliases)),
        "|".join(texts("type", types if isinstance(types, list) else [types])),
        text("description", description).replace("\r\n", "\n").replace("\r", "\n"),
        _prior(text("prior", record.get("prior")), place),
    )


def _attributes(pairs: list[Any], place: str) -> str:
    """CCKS attributes as one text: the gloss, the abstract, then the rest with their names."""
    try:
        return "；".join(
            str(pair["object"])
            if pair["predicate"] in _CCKS_FIRST
            else f"{pair['predicate']}：{pair['object']}"
            for pair in sorted(pairs, key=lambda pair: _CCKS_FIRST.get(pair["predicate"], 2))
        )
    except (KeyError, TypeError) as error:
        raise UserError(f"{place}: each item of 'data' needs a predicate and an object") from error


def _prior(cell: str, place: str) -> float | None:
    if not cell:
        return None
    number = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", cell))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        raise UserError(
            f"{place}: the prior '{cell}' can be read two ways: write it without a comma"
        )
    if re.fullmatch(r"[\d.]*,\d+(e[+-]?\d+|%)?|\d+(\.\d{3}){2,}", number, re.IGNORECASE):
        number = number.replace(".", "").replace(",", ".")  # as in most of Europe
    number = number.replace(",", "")
    try:
        prior = float(number[:-1]) / 100 if number.endswith("%") else float(number)
    except ValueError:
        prior = math.nan
    if not 0 <= prior < math.inf:
        raise UserError(f"{place}: the prior '{cell}' is not a number of 0 or more")
    return prior
