"""Chats: exports and copies from WhatsApp, WeChat and QQ, and `Name: text` lines."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from topicloom.documents import Document, Dropped
from topicloom.readers.notices import NOTICE, QQ_SYSTEM, without_placeholders
from topicloom.readers.source import LINE_END
from topicloom.readers.transcripts import Message, assemble, could_be_name, split_label

_SAMPLE = 20_000  # characters from which the form is told
_LONG_PAUSE_MINUTES = 60

_DATE = r"(?P<date>\d{1,4}[./年-] ?\d{1,2}(?:[./月-] ?\d{1,4})?[.日]?)"
_TIME = (
    r"(?:[^\W\d]{2}\s?)?(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.]\d\d)?"
    r"(?:\s?(?:[AaPp]\.?\s?[Mm]\.?|Uhr|(?:vor|nach)m\.|\w+[st]s(?=\]| - )))?"
)
_WHATSAPP = [
    re.compile(rf"\[{_DATE},?\s{_TIME}\]\s"),
    re.compile(rf"{_DATE},?\s(?:(?:um|à|at)\s)?{_TIME}\s[-–]\s"),
    re.compile(rf"\[{_TIME},\s{_DATE}\]\s"),
]
_SENDER = re.compile(r"(?:~\s)?(.{1,100}?)(?::\s|:$|：)")
_QUOTES = re.compile(r"[\"“”„«»「」]")
_QQ = re.compile(
    rf"{_DATE}\s(?:星期.\s)?{_TIME}\s+(?:【[^】]*】)?(?P<name>.{{0,60}}?)"
    r"(?:\((?P<number>\d{5,})\)|<(?P<mail>[^<>\s]+@[^<>\s]+)>)?"
)
_STAMP = re.compile(rf"\[?(?:{_DATE},?\s+)?{_TIME}\]?")
_NO_NAME = re.compile(r"[:：，。]|\s(?:at|on|by|am|um)$|(?:\s+\S+){4}")
_NAME_AND_TIME = re.compile(rf"(?P<name>\S.{{0,59}}?)[:,：]?\s+{_STAMP.pattern}")
_LEADING_STAMP = re.compile(rf"\(?{_STAMP.pattern}\)?(?:\s+-)?\s+")
_MARKS = "\u200e\u200f\u202a\u202c\u2068\u2069\ufeff"  # apps put them around names and notices
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))


@dataclass(slots=True)
class _Post:
    """A message, from the line that opens it. One without a speaker is the app's own."""

    speaker: str | None
    stamp: re.Match[str] | None = None
    text: str = ""
    account: str | None = None
    lines: list[tuple[int, str]] = field(default_factory=list)


Opener = Callable[[str], _Post | None]


def read_chat(text: str, name: str) -> Document | None:
    """The chat in `text`, or None if it is something else."""
    sample = [line for line in _lines(text[:_SAMPLE]) if line.strip()]
    for opener, kind in _OPENERS.items():
        if _fits(opener, sample):
            return _document(name, kind, _lines(text), opener)
    return None


def _lines(text: str) -> list[str]:
    lines = [line.rstrip() for line in LINE_END.split(text)]
    for number, (line, following) in enumerate(pairwise(lines)):
        # WeChat for Windows puts the date on the line below the name.
        if (stamp := _STAMP.fullmatch(following)) and stamp["date"] and 0 < len(line) < 60:
            lines[number : number + 2] = f"{line} {following}", ""
    return lines


def _whatsapp(line: str) -> _Post | None:
    line = line.lstrip(_MARKS + " ")
    stamp = next(filter(None, (pattern.match(line) for pattern in _WHATSAPP)), None)
    if stamp is None:
        return None
    sender = _SENDER.match(line, stamp.end())
    # An open quote shows a colon in a group's name; iOS puts U+200E before its own text.
    if sender and len(_QUOTES.findall(sender[1])) % 2 == 0:
        text = line[sender.end() :]
        if not text.startswith("\u200e") or text.startswith("\u200e@"):
            return _Post(sender[1].translate(_WITHOUT_MARKS).strip(), stamp, text)
    return _Post(None, stamp, line[stamp.end() :])


def _qq(line: str) -> _Post | None:
    header = _QQ.fullmatch(line)
    if header is None:
        return None
    account = header["number"] or header["mail"]
    if account in QQ_SYSTEM or header["name"] in QQ_SYSTEM:
        return _Post(None, header)
    if not (account or (line.count(":") == 2 and could_be_name(header["name"]))):
        return None
    return _Post(header["name"].strip() or account, header, account=account)


def _wechat(line: str) -> _Post | None:
    header = _NAME_AND_TIME.fullmatch(line)
    if header and header["date"] and not _NO_NAME.search(header["name"]):
        return _Post(header["name"], header)
    return None


def _undated(line: str) -> _Post | None:
    """A name and a bare time. "See you at 7:40" has this shape too, so the name must be clear."""
    header = _NAME_AND_TIME.fullmatch(line)
    if header and could_be_name(name := header["name"]) and not name.split()[-1].islower():
        return _Post(name, header)
    return None


def _named(line: str) -> _Post | None:
    line = line.strip()
    stamp = _LEADING_STAMP.match(line)
    label = split_label(line[stamp.end() :] if stamp else line)
    return _Post(label[0], stamp, label[1]) if label else None


_OPENERS: dict[Opener, str] = {
    _whatsapp: "whatsapp",
    _qq: "qq",
    _wechat: "wechat",
    _undated: "chat",
    _named: "chat",
}


def _fits(opener: Opener, lines: list[str]) -> bool:
    posts = [opener(line) for line in lines]
    opened = [post for post in posts if post]
    speakers = Counter(post.speaker for post in opened if post.speaker)
    if not speakers or not any(posts[:12]):
        return False
    if opener is _whatsapp:
        return speakers.total() * 4 >= len(opened) and (posts[0] is not None or len(opened) > 2)
    if any(post.account for post in opened):
        return True
    if lines[0] == "---" or any(line.startswith(("```", "~~~", "# ", "## ")) for line in lines[:3]):
        return False  # Markdown
    # People come back to a conversation. The labels of a form or a glossary don't.
    returns = speakers.total() - len(speakers)
    share = speakers.total() / max(sum(not NOTICE.fullmatch(line) for line in lines), 1)
    if opener is _named:
        brief = share >= 0.75 and len(speakers) <= 6
        lively = returns * 2 >= len(speakers) and share >= (
            0.1 if returns > 2 * len(speakers) else 0.4
        )
        return len(speakers) > 1 and (brief or lively)
    answered = sum(bool(post and not following) for post, following in pairwise(posts))
    has_bodies = answered * 2 > speakers.total() > 1
    return has_bodies and (share >= 0.1 if returns else opener is not _undated and share >= 0.25)


def _document(name: str, kind: str, lines: list[str], opener: Opener) -> Document:
    posts = [_Post("")]  # a title or an introduction stays in the text, as nobody's turn
    for number, line in enumerate(lines, 1):
        if post := opener(line):
            posts.append(post)
            line = post.text
        posts[-1].lines.append((number, line))
    messages, dropped = [], []
    names: dict[str, str] = {}  # an account keeps the first name that it had
    before = None
    for post in posts:
        kept = []
        for number, line in post.lines:
            if post.speaker is None or NOTICE.fullmatch(line.strip()):
                rest, removed, reason = "", [line.strip()], "system message"
            else:
                (rest, removed), reason = without_placeholders(line), "placeholder"
            removed = [text.translate(_WITHOUT_MARKS) for text in removed if text]
            dropped += [Dropped(reason, text, number) for text in removed]
            if rest or not removed:
                kept.append(rest.translate(_WITHOUT_MARKS))
        if text := "\n".join(kept).strip():
            speaker = post.speaker
            if speaker and post.account:
                speaker = names.setdefault(post.account, speaker)
            messages.append(Message(speaker, text, _long_pause(before, post.stamp)))
            before = post.stamp
    return assemble(name, kind, messages, dropped, "\n")


def _long_pause(before: re.Match[str] | None, after: re.Match[str] | None) -> bool:
    """Dates are only compared and hours taken modulo 12, so no locale has to be guessed."""
    if not (before and after and before["date"]):
        return False
    first, second = (int(stamp["hour"]) * 60 + int(stamp["minute"]) for stamp in (before, after))
    if _LONG_PAUSE_MINUTES <= (second - first) % 720 < 720 - 5:  # clocks differ by minutes
        return True
    return before["date"] != after["date"] and first % 720 < 660
