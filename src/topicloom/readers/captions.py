"""Timed transcripts: WebVTT, SRT and the JSON of Whisper and its relatives."""

import html
import math
import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from topicloom.documents import Document, Dropped
from topicloom.errors import UserError
from topicloom.readers.source import LINE_END
from topicloom.readers.transcripts import Message, assemble, could_be_name, split_label

_LONG_PAUSE_S = 1.5
_HOLD_S = 0.05  # rolling captions repeat a line for 10 ms
_MAX_SECONDS = 10**10

_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s++([^<>]++)>")
_INLINE_TIME = re.compile(r"<\d[\d:.]+>")
_TAG = re.compile(
    r"</?(?:[bcisuv]|ruby|rt|lang|font|span)(?:[.\s][^<>]*)?>|<\d[\d:.]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_SOUND = re.compile(r"\[[^\[\]]{1,30}\]|[♪♫ ]+")
_TIMING = re.compile(r"\s*\[?-?\d+:[\w:.,]+\s*--?>")  # damaged ones too
_TIME = r"(?:(\d{1,6}):)?([0-5]?\d):([0-5]?\d)[.,](\d{1,3})"
_TIMES = re.compile(rf"\[?{_TIME}\s*-->\s*{_TIME}(?:\]\s*(.*)|\s.*)?")  # Whisper prints text beside
_WEBEX_CUE = re.compile(r'\d+ "(.+)" \(\d+\)')
_TIMES_NEEDED = "a cue needs a line of times, such as 00:00:01.000 --> 00:00:02.500"
_REMARK = re.compile(r"WEBVTT|NOTE(?:\s|$)|(?:STYLE|REGION)\s*$")


class _Caption(NamedTuple):
    start_s: float
    end_s: float
    lines: list[str]
    speaker: str | None = None


def read_subtitles(text: str, name: str) -> Document:
    """WebVTT, or SRT: the same without a header, and with commas in its times."""
    captions: list[_Caption] = []
    dropped = []
    for number, lines in _blocks(text):
        timing = next((at for at, line in enumerate(lines) if _TIMING.match(line)), None)
        # The line above the times is the cue's name.
        loose = lines if timing is None else lines[: max(timing - 1, 0)]
        if loose and not _REMARK.match(loose[0]) and loose != [str(len(captions) + 1)]:
            if captions:  # after a blank line inside a cue, or YouTube's line of one space
                captions[-1].lines.extend(loose)
            else:
                dropped.append(Dropped("before the first cue", "\n".join(loose), number))
        if timing is None:
            continue
        times = _TIMES.fullmatch(lines[timing])
        if times is None:
            raise UserError(f"{name}:{number + timing}: {_TIMES_NEEDED}")
        *parts, beside = times.groups("")
        said = [*filter(None, [beside]), *lines[timing + 1 :]]
        named = _WEBEX_CUE.fullmatch(lines[timing - 1])
        speaker = named[1] if named else None
        captions.append(_Caption(_seconds(*parts[:4]), _seconds(*parts[4:]), said, speaker))
    kind = "webvtt" if text.lstrip().startswith("WEBVTT") else "srt"
    if not captions and (dropped or kind == "srt"):
        raise UserError(f"{name}:{dropped[0].line if dropped else 1}: {_TIMES_NEEDED}")
    return _document(name, kind, _with_names_above(captions), dropped)


def _seconds(hours: str, minutes: str, seconds: str, thousandths: str) -> float:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return (whole * 1000 + int(thousandths)) / 1000


def _with_names_above(captions: list[_Caption]) -> list[_Caption]:
    """A Teams transcript that was saved from Word has the speaker on each cue's first line."""
    names = Counter(caption.lines[0] if caption.lines[1:] else "" for caption in captions)
    if len(names) * 2 > len(captions) or not all(map(could_be_name, names)):
        return captions
    return [each._replace(speaker=each.lines[0], lines=each.lines[1:]) for each in captions]


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each block with its line number. A new time ends a cue even where no blank line does."""
    block: list[str] = []
    first, timed = 1, False
    for number, line in enumerate([*LINE_END.split(text), ""], 1):
        is_time = _TIMING.match(line) is not None
        if block and (not line.strip() or (is_time and timed)):
            if is_time and len(block) > 2 and block[-1].strip().isdecimal():
                block.pop()  # the next cue's number
            yield first, block
            block, timed = [], False
        if line := line.strip():
            first = first if block else number
            block.append(line)
            timed = timed or is_time


def whisper_segments(value: Any) -> list[Any] | None:
    """The timed segments of a recogniser's JSON, if that is what `value` is."""
    if isinstance(value, dict):
        lists = (value.get(key) for key in ("segments", "transcription", "chunks"))
        if value.get("segments") == [] and "language" in value:
            return []
        value = next(filter(None, lists), None)
    if not (isinstance(value, list) and value and isinstance(first := value[0], dict)):
        return None
    timed = first.keys() & {"end", "offsets", "timestamp"}
    return value if timed and "text" in first and "keywords" not in first else None


def read_whisper(segments: list[Any], name: str) -> Document:
    captions = []
    for number, segment in enumerate(segments, 1):
        try:
            if "offsets" in segment:  # whisper.cpp
                start, end = (segment["offsets"][key] / 1000 for key in ("from", "to"))
            else:  # transformers leaves the last end open
                start, end = segment.get("timestamp") or (segment["start"], segment["end"])
            start, end = float(start), float(start if end is None else end)
            if not (math.isfinite(start + end) and 0 <= start < _MAX_SECONDS > end):
                raise ValueError(start)
            speaker = segment.get("speaker")
            line = html.escape(segment["text"], quote=False)  # plain text, unlike a cue's
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise UserError(
                f"{name}: segment {number} needs a text, and a start and an end in seconds"
            ) from error
        captions.append(_Caption(start, end, [line], None if speaker is None else str(speaker)))
    return _document(name, "whisper", captions, [])


def _document(name: str, kind: str, captions: list[_Caption], dropped: list[Dropped]) -> Document:
    captions = sorted(captions, key=lambda caption: caption.start_s)
    messages = []
    for message in _messages(captions, dropped):
        if _SOUND.fullmatch(message.text):
            dropped.append(Dropped("sound label", message.text))
        else:
            messages.append(message)
    if not any(message.speaker for message in messages):
        messages = _with_labelled_speakers(messages)
    return assemble(name, kind, _with_pauses(messages), dropped, " ")


def _messages(captions: list[_Caption], dropped: list[Dropped]) -> Iterator[Message]:
    """A message for each line, without markup, and without the lines that only roll upwards."""
    holds = sum(0 < caption.end_s - caption.start_s < _HOLD_S for caption in captions)
    rolling = holds * 4 > len(captions) or any(
        _INLINE_TIME.search(line) for caption in captions[:20] for line in caption.lines
    )
    last, repeats = None, 0
    for start, end, lines, speaker in captions:
        if rolling and lines and _plain(lines[0]) == last:
            is_repeat = len(lines) > 1 or end - start < _HOLD_S
            lines, repeats = lines[is_repeat:], repeats + is_repeat
        if lines:
            last = _plain(lines[-1])
        unvoiced, *voiced = _VOICE.split(" ".join(lines))
        parts = [(speaker, unvoiced), *zip(map(_plain, voiced[::2]), voiced[1::2], strict=True)]
        for voice, marked in parts:
            if text := _plain(marked):
                yield Message(voice, text, seconds=(start, max(start, end)))
    if repeats:
        dropped.append(Dropped("repeated by rolling captions", f"{repeats} lines"))


def _plain(marked: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", marked)).split())


def _with_labelled_speakers(messages: list[Message]) -> list[Message]:
    """Read `Name: text`, where most cues have a name or two names keep coming back."""
    labels = [split_label(message.text.removeprefix(">> ")) for message in messages]
    counts = Counter(label[0] for label in labels if label)
    names = {name for name, count in counts.items() if count > 1 or name.isupper()}
    if counts.total() >= 0.6 * len(messages):
        names = set(counts)
    elif len(names) < 2:
        return messages
    return [
        message._replace(speaker=label[0], text=label[1])
        if label and label[0] in names
        else message
        for message, label in zip(messages, labels, strict=True)
    ]


def _with_pauses(messages: list[Message]) -> list[Message]:
    gaps, heard = [], math.inf
    for start, end in (message.seconds for message in messages if message.seconds):
        gaps.append(max(start - heard, 0))
        heard = end if heard == math.inf else max(heard, end)
    long = max(_LONG_PAUSE_S, 3 * median(gaps or [0]))
    return [
        message._replace(after_pause=gap >= long)
        for message, gap in zip(messages, gaps, strict=True)
    ]
