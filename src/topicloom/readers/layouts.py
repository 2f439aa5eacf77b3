"""The ways in which chats and transcripts mark who speaks, and telling which one a text has."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from topicloom.readers.notices import NOTICE, QQ_SYSTEM
from topicloom.readers.stamps import DATE, STAMP, TIME, WORDED_STAMP, Stamp, elapsed
from topicloom.readers.transcripts import could_be_name, split_label

MARKS = "\u200e\u200f\u202a\u202c\u2068\u2069\ufeff"  # apps put them around names and notices
WITHOUT_MARKS = dict.fromkeys(map(ord, MARKS))

_OPENING = 12  # lines, among which a chat's first message stands
_HAS_TIME = re.compile(r"\d[:.]\d\d")

_WHATSAPP = [
    rf"\[{DATE},?\s{TIME}\]\s",
    rf"{DATE},?\s(?:(?:um|à|at)\s)?{TIME}\s[-–]\s",
    rf"\[{TIME},\s{DATE}\]\s",
]
_SENDER = re.compile(r"(?:~\s)?(.{1,100}?)(?::\s|:$|：)")
_QUOTES = re.compile(r"[\"“”„«»「」]")
_QQ = (
    rf"{DATE}\s(?:星期.\s)?{TIME}\s+(?:【[^】]*】)?(?P<name>.{{0,60}}?)"
    r"(?:\((?P<number>\d{5,})\)|<(?P<mail>[^<>\s]+@[^<>\s]+)>)?"
)
_NAME = r"(?P<name>\S.{0,59}?)"
_TEXT = r"\s*(?P<text>.*)"
# Headers whose punctuation sets the name apart. They are compiled when first needed.
_HEADERS = [
    rf"{_NAME}\s[—–-]\s{WORDED_STAMP}",  # Discord
    rf"{_NAME}(?:\s\s++|\t){WORDED_STAMP}",  # Otter, Teams, Slack
    rf"{_NAME}(?:,|(?P<colon>:))?\s+[\[(]{WORDED_STAMP}[\])](?:(?(colon)|:){_TEXT})?",  # Telegram
    rf"\[{_NAME}\]\s{STAMP}",  # Zoom's saved captions
    rf"{STAMP}\s+From\s+{_NAME}(?:\s+[Tt]o\s.{{1,80}}?)?\s?:{_TEXT}",  # Zoom's chat
    rf"\[{WORDED_STAMP}\]\s(?P<name>[^\s<][^:：]{{0,59}})",  # Teams' chat, DiscordChatExporter
    rf"{STAMP}\s-\s(?P<name>[^\s][^:：]{{0,59}})",  # Fathom
    rf"\[?{STAMP}\]?\s<[ @+]?(?P<name>[^\s<>]{{1,30}})>{_TEXT}",  # IRC
]
_NAME_AND_TIME = rf"{_NAME}[:,：]?\s+{STAMP}"
_NO_NAME = re.compile(r"[:：，。]|\s(?:at|on|by|am|um)$|(?:\s+\S+){4}")
_LEADING_STAMP = rf"[\[(]?{STAMP}[\])]?(?:(?:\s+-)?\s+|$)"
_STAMP_ALONE = rf"(?P<indent>\s+|:[\w+-]+:\s+)?\[?{WORDED_STAMP}\]?"
_DECORATED = re.compile(r"\*\*([^*]{1,60}?)(?::\*\*|\*\*:)|> ([^:]{1,60}):$")


@dataclass(slots=True)
class Post:
    """A message, from the line that opens it. One without a speaker is the app's own."""

    speaker: str | None  # "" is whoever spoke last
    stamp: Stamp | None = None
    text: str = ""
    account: str | None = None
    lines: list[tuple[int, str]] = field(default_factory=list)


Posts = list[Post | None]  # for each line


class Layout(NamedTuple):
    kind: str
    opener: Callable[[str], Post | None]
    fits: Callable[[Posts, list[str]], bool]
    timed: bool = True  # every message has a time
    stacked: bool = False  # which may stand below the name

    def prepared(self, lines: list[str]) -> list[str]:
        return _unstacked(lines) if self.stacked else lines


def layout_of(lines: list[str]) -> Layout | None:
    """The first layout that fits a text's first lines."""
    plain = [line for line in lines if line]
    has_times = any(map(_HAS_TIME.search, plain[: 2 * _OPENING]))
    joined = [line for line in _unstacked(lines) if line] if has_times else plain
    for layout in _LAYOUTS:
        own = joined if layout.stacked else plain
        opens = (has_times or not layout.timed) and any(map(layout.opener, own[:_OPENING]))
        if opens and layout.fits([*map(layout.opener, own)], own):
            return layout
    return None


def time_alone(line: str) -> Stamp | None:
    return re.fullmatch(_STAMP_ALONE, line) if len(line) < 80 else None


def _unstacked(lines: list[str]) -> list[str]:
    """The lines, with each time that stands below a name moved up beside it."""
    found = []
    for at, line in enumerate(lines[1:], 1):
        above = max(at - 1 - (lines[at - 1].strip() == "—"), 0)  # Discord has a dash between
        if 0 < len(lines[above]) < 60 and (stamp := time_alone(line)):
            found.append((above, at, stamp))
    names = Counter(lines[above] for above, _, _ in found)
    recurring = sum(count for count in names.values() if count > 1) >= 0.7 * len(found)
    lines = lines.copy()
    for above, at, stamp in found if len(found) > 1 else []:
        name, time = lines[above], stamp[0].removeprefix(stamp["indent"] or "").strip("[]")
        if at - above == 1 and stamp["date"] and re.fullmatch(STAMP, stamp[0]):
            lines[above : at + 1] = f"{name} {time}", ""  # WeChat for Windows
        elif stamp["date"] or stamp["indent"] or (recurring and could_be_name(name)):
            lines[above : at + 1] = f"{name}  {time}", *[""] * (at - above)
    return lines


def _whatsapp(line: str) -> Post | None:
    line = line.lstrip(MARKS + " ")
    stamp = next(filter(None, (re.match(pattern, line) for pattern in _WHATSAPP)), None)
    if stamp is None:
        return None
    sender = _SENDER.match(line, stamp.end())
    # An open quote shows a colon in a group's name; iOS puts U+200E before its own text.
    if sender and len(_QUOTES.findall(sender[1])) % 2 == 0:
        text = line[sender.end() :]
        if not text.startswith("\u200e") or text.startswith("\u200e@"):
            return Post(sender[1].translate(WITHOUT_MARKS).strip(), stamp, text)
    return Post(None, stamp, line[stamp.end() :])


def _qq(line: str) -> Post | None:
    header = re.fullmatch(_QQ, line)
    if header is None:
        return None
    account = header["number"] or header["mail"]
    if account in QQ_SYSTEM or header["name"] in QQ_SYSTEM:
        return Post(None, header)
    if not (account or (line.count(":") == 2 and could_be_name(header["name"]))):
        return None
    return Post(header["name"].strip() or account, header, account=account)


def _headed(pattern: str, line: str) -> Post | None:
    header = re.fullmatch(pattern, line)
    if header is None:
        return None
    name = header["name"].strip().rstrip(":,").strip("*")
    if could_be_name(name) or (name and not _NO_NAME.search(name)):
        return Post(name, header, header.groupdict().get("text") or "")
    return None


def _wechat(line: str) -> Post | None:
    header = re.fullmatch(_NAME_AND_TIME, line)
    if header and header["date"] and not _NO_NAME.search(header["name"]):
        return Post(header["name"], header)
    return None


def _undated(line: str) -> Post | None:
    """A name and a bare time. "See you at 7:40" has this shape too, so the name must be clear."""
    header = re.fullmatch(_NAME_AND_TIME, line)
    if header and could_be_name(name := header["name"]) and not name.split()[-1].islower():
        return Post(name, header)
    return None


def _named(line: str, decorated: bool = False) -> Post | None:
    line = line.strip()
    stamp = re.match(_LEADING_STAMP, line) if _HAS_TIME.search(line, 0, 40) else None
    line = line[stamp.end() :] if stamp else line
    if decorated:  # **Name:** or > Name:
        name = _DECORATED.match(line)
        line = f"{name[1] or name[2]}: {line[name.end() :]}" if name else ""
    label = split_label(line)
    return Post(label[0], stamp, label[1]) if label else None


def _timed_line(line: str) -> Post | None:
    stamp = re.match(_LEADING_STAMP, line)
    return Post("", stamp, line[stamp.end() :]) if stamp else None


def _speakers(posts: Posts) -> Counter[str]:
    return Counter(post.speaker for post in posts if post and post.speaker)


def _measured(posts: Posts, lines: list[str]) -> tuple[int, int, float]:
    """The speakers, how often one comes back, and the share of lines that name one."""
    if lines[0] == "---" or any(line.startswith(("```", "~~~", "# ", "## ")) for line in lines[:3]):
        return 0, 0, 0  # Markdown
    speakers = _speakers(posts)
    share = speakers.total() / max(sum(not NOTICE.fullmatch(line) for line in lines), 1)
    return len(speakers), speakers.total() - len(speakers), share


def _is_whatsapp(posts: Posts, _lines: list[str]) -> bool:
    opened = sum(map(bool, posts))
    return _speakers(posts).total() * 4 >= opened and (posts[0] is not None or opened > 2)


def _has_headers(posts: Posts, lines: list[str]) -> bool:
    """People come back to a conversation. The items of an agenda don't."""
    if any(post and post.account for post in posts):
        return True
    speakers, returns, share = _measured(posts, lines)
    answered = sum(
        bool(post and (post.text or not following)) for post, following in pairwise(posts)
    )
    # In a chat of `Name: text` lines, "Tom: 2:43" is a message.
    labelled = sum(not post and bool(_named(line)) for post, line in zip(posts, lines, strict=True))
    dated = all(post.stamp["date"] for post in posts if post and post.stamp)
    has_bodies = answered * 2 > speakers + returns > max(labelled / 2, 1)
    return has_bodies and (share >= 0.1 if returns else dated and share >= 0.25)


def _has_labels(posts: Posts, lines: list[str], may_be_brief: bool = True) -> bool:
    """Likewise, the labels of a form or a glossary don't come back."""
    speakers, returns, share = _measured(posts, lines)
    brief = may_be_brief and share >= 0.75 and speakers <= 6
    lively = returns * 2 >= speakers and share >= (0.1 if returns > 2 * speakers else 0.4)
    return speakers > 1 and (brief or lively)


def _runs_from_zero(posts: Posts, lines: list[str]) -> bool:
    stamps = [post.stamp for post in posts if post and post.stamp]
    return len(stamps) > max(len(lines) / 3, 3) and elapsed(stamps, 60) is not None


_LAYOUTS = [
    Layout("whatsapp", _whatsapp, _is_whatsapp),
    Layout("qq", _qq, _has_headers),
    *(Layout("chat", partial(_headed, header), _has_headers, stacked=True) for header in _HEADERS),
    Layout("wechat", _wechat, _has_headers, stacked=True),
    Layout("chat", _undated, _has_headers),
    Layout("chat", _named, _has_labels, timed=False),
    Layout(
        "chat",
        partial(_named, decorated=True),
        partial(_has_labels, may_be_brief=False),
        timed=False,
    ),
    Layout("transcript", _timed_line, _runs_from_zero),
]
