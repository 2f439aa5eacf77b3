"""Bytes to text."""

import math

from charset_normalizer import from_bytes

from topicloom.errors import UserError

# With every encoding allowed, short GBK files are taken for Korean and cp1252 for cp1250.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
# Share of implausible characters above which a legacy encoding is not believed.
_MAX_CHAOS = 0.6


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, without a byte order mark; line endings are kept."""
    if encoding is None:
        # Valid UTF-8 is never an accident, however odd its characters look to the library.
        matches = from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        sure = [match for match in matches if match.bom or "utf_8" in match.could_be_from_charset]
        likely = [match for match in matches if match.chaos < _MAX_CHAOS]
        text = next(map(str, sure + likely), None)
    else:
        try:
            text = data.decode(encoding)
        except LookupError as error:
            raise UserError(f"unknown text encoding '{encoding}'") from error
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise UserError(f"{name}:{line}: this is not {encoding} text") from error
    if text is None or "\0" in text:
        raise UserError(
            f"{name}: this is a binary file, or text in an encoding other than UTF-8, UTF-16, "
            "GBK and Windows-1252 (name it with --encoding)"
        )
    return text.removeprefix("\ufeff")
