"""Chats, and transcripts in plain text: what was said, without the apps' own lines."""

import re
from itertools import accumulate, pairwise

from topicloom.documents import Document, Dropped
from topicloom.readers.layouts import WITHOUT_MARKS, Layout, Post, layout_of, time_alone
from topicloom.readers.notices import NOTICE, without_placeholders
from topicloom.readers.source import LINE_END
from topicloom.readers.stamps import Stamp, elapsed, long_pause
from topicloom.readers.transcripts import Message, assemble

_SAMPLE = 20_000  # characters from which the layout is told
_LATEST_START_S = 300  # of a recording's first words. 9:30 is rather a time of day.
_CHARACTERS_A_SECOND = 15  # for the last words, which no time follows
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


def read_chat(text: str, name: str) -> Document | None:
    """The chat in `text`, or None if it is something else."""
    layout = layout_of(_lines(text[:_SAMPLE]))
    if layout is None:
        return None
    said, dropped = _said(_posts(layout, _lines(text)))
    joiner = "\n" if any(message.speaker for message, _ in said) else " "
    return assemble(name, layout.kind, _with_seconds(said), dropped, joiner)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in LINE_END.split(_COLOUR.sub("", text))]


def _posts(layout: Layout, lines: list[str]) -> list[Post]:
    prepared = layout.prepared(lines)
    # Slack marks each further message of a speaker with a time, and Google Meet every fifth minute.
    colons = 1 if prepared != lines and layout.kind == "chat" else None if layout.timed else 2
    posts = [Post("")]  # a title or an introduction stays in the text, as nobody's turn
    for number, line in enumerate(prepared, 1):
        post = layout.opener(line)
        if post is None and line.count(":") == colons and (stamp := time_alone(line)):
            is_answer = posts[-1].speaker and not any(text for _, text in posts[-1].lines)
            post = None if is_answer or stamp["date"] else Post("", stamp)
        if post:
            posts.append(post)
        posts[-1].lines.append((number, post.text if post else line))
    return posts


def _said(posts: list[Post]) -> tuple[list[tuple[Message, Stamp | None]], list[Dropped]]:
    said, dropped = [], list[Dropped]()
    names: dict[str, str] = {}  # an account keeps the first name that it had
    before = stamp = None
    for post in posts:
        stamp = post.stamp or stamp
        if text := _cleaned(post, dropped):
            speaker = post.speaker
            if speaker and post.account:
                speaker = names.setdefault(post.account, speaker)
            said.append((Message(speaker, text, long_pause(before, stamp)), stamp))
            before, stamp = stamp, None
        elif post.speaker:  # all the same, the next post without a name is theirs
            said.append((Message(post.speaker, ""), None))
    return said, dropped


def _cleaned(post: Post, dropped: list[Dropped]) -> str:
    kept = []
    for number, line in post.lines:
        if post.speaker is None or NOTICE.fullmatch(line.strip()):
            rest, removed, reason = "", [line.strip()], "system message"
        else:
            (rest, removed), reason = without_placeholders(line), "placeholder"
        removed = [text.translate(WITHOUT_MARKS) for text in removed if text]
        dropped += [Dropped(reason, text, number) for text in removed]
        if rest or not removed:
            kept.append(rest.translate(WITHOUT_MARKS))
    return "\n".join(kept).strip()


def _with_seconds(said: list[tuple[Message, Stamp | None]]) -> list[Message]:
    """Where the times are a recording's, the messages from one to the next share it by length."""
    messages = [message for message, _ in said]
    stamps = {at: stamp for at, (_, stamp) in enumerate(said) if stamp}
    if len(stamps) < 2 or not (starts := elapsed([*stamps.values()], _LATEST_START_S)):
        return messages
    ends = [0, *accumulate(len(message.text) for message in messages)]
    times: list[float] = [*accumulate(starts, max)]
    times.append(times[-1] + (ends[-1] - ends[max(stamps)]) / _CHARACTERS_A_SECOND)
    spans = pairwise([*stamps, len(messages)])
    for (first, last), (start, end) in zip(spans, pairwise(times), strict=True):
        pace = (end - start) / (ends[last] - ends[first])
        for at in range(first, last):
            opens, closes = (round(start + pace * (ends[n] - ends[first]), 3) for n in (at, at + 1))
            messages[at] = messages[at]._replace(seconds=(opens, closes))
    return messages
