"""Bytes to text."""

import re

from topicloom.errors import UserError

# What Windows and Excel for Mac save. With every encoding allowed, short files are misread more.
_LATIN = ["utf-16", "utf-32", "cp1250", "cp1252", "cp1254", "mac_roman"]
_OTHER_SCRIPTS = ["gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1253", "cp1255", "cp1256"]
_WIDE_GB18030 = re.compile(rb"(?:[\x81-\xfe]\d){2}")
# Accents stand among plain letters; the characters of other scripts stand together.
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}|" + _WIDE_GB18030.pattern)
_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")  # of UTF-16 and UTF-32
_NOT_ASCII = bytes(range(128, 256))


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, without a byte order mark; line endings are kept."""
    chosen = encoding or _encoding_of(data)
    try:
        text = data.decode(chosen) if chosen else None
    except LookupError as error:
        raise UserError(f"unknown text encoding '{chosen}'") from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = "is not" if encoding else "line is damaged, or unlike the rest is not"
        raise UserError(f"{name}:{line}: this {problem} {chosen} text") from error
    if text is None or "\0" in text:
        raise UserError(
            f"{name}: this is a binary file, or text in an unusual encoding "
            "(name it with --encoding, or save it as UTF-8)"
        )
    return text.removeprefix("\ufeff")


def encodable(text: str) -> str:
    """Tokenizers refuse half a surrogate pair."""
    return text.encode(errors="replace").decode()


def _encoding_of(data: bytes) -> str | None:
    # Valid UTF-8 is never an accident, and a few stray bytes in it are damage, not a code page.
    valid = data.decode("utf-8", "ignore")
    size = len(valid.encode())
    if size - len(valid) >= 4 * (len(data) - size):
        return "utf-8"
    import chardet

    # A few names in another script are lost among English text, so they are judged alone.
    head = data[: 2**20]
    names = b" ".join(filter(_OTHER_SCRIPT.search, head.split()))
    is_other = 2 * _beyond_ascii(names) > _beyond_ascii(head) and not head.startswith(_MARKS)
    if is_other and _WIDE_GB18030.search(names):
        return "gb18030"
    sample, choices = (names, _OTHER_SCRIPTS) if is_other else (data, _LATIN + _OTHER_SCRIPTS)
    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=choices, no_match_encoding=None
    )
    return found["encoding"]


def _beyond_ascii(data: bytes) -> int:
    return len(data) - len(data.translate(None, _NOT_ASCII))
