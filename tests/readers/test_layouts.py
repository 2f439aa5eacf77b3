"""One conversation, as each app lays it out."""

import json

import pytest

from topicloom import UserError
from topicloom.readers.files import parse

SAID = [
    ("Ines Varga", "We ship on Friday."),
    ("Tobias Okoro", "One worry: the tests are slow."),
    ("Ines Varga", "I will fix them."),
    ("Tobias Okoro", "Good, see you at 7:40"),
]
SECONDS = [3, 12, 21, 30]
RULE = "=" * 62

# A message's layout, and what stands above and below all of them.
UNTIMED = {
    "Zoom captions": ["[{name}] 10:02:{s}\n{text}\n\n"],
    "Zoom chat": ["10:02:{s} From {name} to Everyone:\n\t{text}\n"],
    "Zoom chat, dated": ["2025-03-04 10:02:{s} From {name} To Eli(Direct Message):\n\t{text}\n\n"],
    "Zoom chat, old": ["10:02:{s}\t From  {name} : {text}\n"],
    "Teams chat": ["[Yesterday 10:{s} AM] {name}\n{text}\n\n"],
    "Slack": [
        "{name}\n  10:{s} AM\n{text} (edited) \n3 replies\nLast reply 2 days agoView thread\n"
    ],
    "Slack, with a status": ["{name}\n:palm_tree:  Mar 4th at 10:{s} AM\n{text}\n"],
    "Slack, old": ["{name}  [10:{s} AM]\n{text}\n\n"],
    "Discord": ["{name} — Today at 10:{s} AM\n{text}\n"],
    "Discord, dated": ["{name} — 03/04/2025 10:{s} AM\n{text}\n"],
    "Discord, 24 hours": ["{name} — 9:{s}\n{text}\n"],
    "Discord, in a browser": ["{name}\n — \nYesterday at 10:{s}\n{text}\n"],
    "DiscordChatExporter": [
        "[3/4/2025 10:{s} AM] {name}\n{text}\n\n\n",
        f"{RULE}\nGuild: Makers\nChannel: general\n{RULE}\n\n",
        f"{RULE}\nExported 4 message(s)\n{RULE}\n",
    ],
    "Telegram": ["{name}, [3/4/2025 10:{s} AM]\n{text}\n\n"],
    "Telegram for Mac": ["{name}, [4 Mar 2025 at 10:{s}:00]:\n{text}\n\n"],
    "Telegram for iOS": ["> {name}:\n{text}\n\n"],
    "bold names": ["**{name}:** {text}\n\n"],
    "terminal colours": ["\x1b[1;32m{name}:\x1b[0m {text}\n"],
}
TIMED = {
    "Teams, from Word": [
        "{name}   0:{s}\n{text}\n\n",
        "Sync-Meeting Recording\nMarch 4, 2025, 10:02AM\n31m 12s\n\nEli started transcription\n\n",
        "Eli stopped transcription\n",
    ],
    "Teams, old": ["0:0:{n}.0 --> 0:0:{n}.450\n{name}\n{text}\n"],
    "Otter": [
        "{name}  0:{s}  \n{text}\n\n",
        "Sync\nTue, Mar 04, 2025 10:02AM • 31:12\nSPEAKERS\nInes Varga, Tobias Okoro\n\n",
        "Transcribed by https://otter.ai\n",
    ],
    "Rev": ["{name} (00:{s}):\n{text}\n\n"],
    "Rev, old": ["{name}: (00:{s})\n{text}\n\n"],
    "time after the name": ["{name} [00:00:{s}]: {text}\n\n"],
    "time before the name": ["[00:00:{s}] **{name}:** {text}\n\n"],
    "time below the name": ["{name}\n0:{s}\n{text}\n"],
    "Fathom": ["0:{s} - {name}\n  {text}\n\n"],
    "Google Meet": ["00:00:{s}\n \n{name}: {text}\n", "", "Meeting ended after 00:31:12\n"],
    "Webex": ['1 "{name}" (1234567)\n00:00:{s}.000 --> 00:00:{s}.900\n{text}\n\n', "WEBVTT\n\n"],
}


def laid_out(message, above="", below=""):
    messages = (
        message.format(name=name, text=text, s=f"{n:02}", n=n)
        for (name, text), n in zip(SAID, SECONDS, strict=True)
    )
    return above + "".join(messages) + below


def one(text, name="a.txt"):
    (document,) = parse(text, name)
    return document


def turns(document):
    return [(turn.speaker, turn.text) for turn in document.turns]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("app", UNTIMED | TIMED)
def test_every_layout_gives_the_same_turns(app, line_end):
    document = one(laid_out(*(UNTIMED | TIMED)[app]).replace("\n", line_end))
    assert turns(document) == SAID
    assert [cue.start_s for cue in document.cues] == (SECONDS if app in TIMED else [])


@pytest.mark.parametrize(
    "line", ["0:{s}\n{text}\n", "[00:00:{s}] {text}\n", "[00:{s}.000 --> 00:{s}.900]  {text}\n"]
)
def test_timed_lines_without_speakers(line):
    document = one(laid_out(line))
    assert (document.text, document.turns) == (" ".join(text for _, text in SAID), [])
    assert [cue.start_s for cue in document.cues] == SECONDS


def test_messages_between_two_times_share_them_by_length():
    document = one("00:00:00\nAnn: One.\nBob: Two, three..\n00:01:00\nAnn: Four.\nBob: Five.")
    assert [(cue.start_s, cue.end_s) for cue in document.cues[:2]] == [(0, 15), (15, 60)]


def test_slack_shows_only_a_time_above_a_further_message():
    text = "ann\n  9:03 AM\nThanks\n9:04\nAll of you.\nbob\n  9:05 AM\n7:40\nann\n  9:06 AM\nOK"
    assert turns(one(text)) == [("ann", "Thanks\nAll of you."), ("bob", "7:40"), ("ann", "OK")]


def test_a_name_with_other_spaces_or_accents_is_the_same_person():
    assert one("Zoë Li: Hi.\nBob: Hello.\nZoe\u0308\xa0Li: Bye.").speakers == ["Zoë Li", "Bob"]


def test_a_message_that_is_a_time_stays_a_message():
    said = [("Ann", "Look"), ("Tom", "2:43"), ("Ann", "Oh"), ("Bo", "Hm"), ("Tom", "3:03")]
    said += [("Ann", "Wow"), ("Bo", "Yes"), ("Ann", "No")]
    assert turns(one("\n".join(f"{name}: {text}" for name, text in said))) == said


@pytest.mark.parametrize(
    "text",
    [
        "9:00 - Coffee\nIn the lobby.\n10:00 - Keynote\nIn the hall.\n12:00 - Lunch\nOutside.",
        "9:00 Coffee\n10:00 Keynote\n12:00 Lunch\n14:00 Walk\n16:00 Tea",
        "Intro (0:00)\nSetup (1:20)\nTests (4:10)\nEnd (9:00)",
        "**Speed:** high.\n**Size:** small.\n**Colour:** red.",
    ],
)
def test_agendas_and_lists_are_no_chats(text):
    assert (one(text).kind, one(text).text) == ("text", text)


def slack():
    profiles = [
        {"user": name[0], "user_profile": {"real_name": name}, "text": text} for name, text in SAID
    ]
    joined = {"user": "E", "subtype": "channel_join", "text": "<@E> has joined"}
    stamped = zip([joined, *profiles], [0, 3, 12, 21, 9000], strict=True)
    return [{"type": "message", "ts": f"{n}.0001"} | message for message, n in stamped]


def telegram():
    messages = [
        {"type": "message", "from": name, "text": [text[:3], {"type": "bold", "text": text[3:]}]}
        for name, text in SAID
    ]
    stamped = zip([{"type": "service", "text": ""}, *messages], "11114", strict=True)
    dated = [message | {"date": f"2025-03-04T1{hour}:00:00"} for message, hour in stamped]
    return {"name": "Makers", "id": 7, "messages": dated}


def discord():
    messages = [{"author": {"name": "x", "nickname": name}, "content": text} for name, text in SAID]
    pinned = {"type": "ChannelPinnedMessage", "author": {"name": "x"}, "content": "Pinned."}
    stamped = zip([pinned, *messages], "11114", strict=True)
    return {"messages": [m | {"timestamp": f"2025-03-04T1{h}:00:00+01:00"} for m, h in stamped]}


@pytest.mark.parametrize("export", [slack, telegram, discord])
def test_json_exports(export):
    document = one(json.dumps(export(), indent=1), "a.json")
    assert (document.id, document.kind, turns(document)) == ("a.json", export.__name__, SAID)
    assert [dropped.reason for dropped in document.dropped] == ["system message"]
    assert document.pauses == [document.turns[3].start]


def test_slacks_markup_and_damage():
    export = slack()
    export[1]["text"] = "<@T> see <https://x.example|the notes> &amp; <#C1|kilns> <!here>"
    text = "@Tobias Okoro see the notes & #kilns @here"
    assert one(json.dumps({"messages": export[::-1]})).turns[0].text == text
    del export[2]["ts"]
    with pytest.raises(UserError, match=r"a\.txt: a message of this Slack export"):
        one(json.dumps(export))


def test_telegrams_page():
    message = (
        '<div class="message default clearfix"><div class="body">'
        '<div class="date" title="04.03.2025 10:00:{s} UTC+01:00">10:00</div>'
        '<div class="from_name">\n{name}\n</div><div class="text">\n{text}\n</div></div></div>'
    )
    further = message.replace('<div class="from_name">\n{name}\n</div>', "")
    page = laid_out(message, "<!DOCTYPE html>", further.format(s=40, text="a<br>b &lt; c"))
    assert turns(one(page)) == [*SAID[:3], (SAID[3][0], f"{SAID[3][1]}\na\nb < c")]
