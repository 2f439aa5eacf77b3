"""Showing users' text in a terminal."""

import json
import logging
import re

# Escape sequences, a lone carriage return and direction overrides all rewrite what is on screen.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINE_END = re.compile(r"\r\n?|\f")
_RAW_IN_JSON = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with plain line feeds, and its other control characters spelt out."""
    text = _LINE_END.sub("\n", text)
    return _CONTROL.sub(lambda match: ascii(match[0]).strip("'"), text)


def guard_warnings() -> None:
    """Make the log's warnings printable: they quote users' headings, ids and file names."""

    class Printable(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable(super().format(record))

    if logging.lastResort:
        logging.lastResort.setFormatter(Printable())


def json_line(value: object) -> str:
    """One line of JSON, with readable letters and nothing that a terminal or `splitlines` obeys."""
    line = json.dumps(value, ensure_ascii=False)
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"
