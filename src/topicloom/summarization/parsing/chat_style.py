"""Copies of treebank sentences, as they might have been typed in a chat."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from topicloom.corpora.treebanks import laid_out
from topicloom.summarization.structures import Word

_SPELLINGS = {
    "you": ("u", "u", "ya"),
    "your": ("ur",),
    "are": ("r",),
    "because": ("cause", "cos", "cuz", "bc"),
    "please": ("pls", "plz"),
    "thanks": ("thx",),
    "people": ("ppl",),
    "something": ("sth", "smth"),
    "tomorrow": ("tmrw", "tmr"),
    "about": ("abt",),
    "though": ("tho",),
}
_FACES = (":)", ":D", ":(", ";)", ":P", ":-)", ":/", ":*", "<3", "xD", "XD", "^^", ":O")
_CRIES = ("lol", "haha", "hahaha", "omg", "ok", "hey", "yeah", "yep", "nope", "btw", "hmm", "wow")


def _without(words: Sequence[Word], dropped: set[int]) -> list[tuple[Word, bool]]:
    kept = [position for position in range(len(words)) if position not in dropped]
    moved = {-1: -1} | {old: new for new, old in enumerate(kept)}
    return [
        (
            replace(words[old], head=moved[words[old].head]),
            old + 1 not in moved or words[old + 1].start > words[old].end,
        )
        for old in kept
    ]


def chat_copy(words: Sequence[Word], random: Random) -> list[Word]:
    """Case, punctuation, apostrophes and spelling go at random. The tree stays the same."""
    lower, bare, hasty, short = (random.random() < share for share in (0.6, 0.5, 0.6, 0.5))
    heads = {word.head for word in words}
    marks = {p for p, w in enumerate(words) if w.deprel == "punct" and p not in heads}
    spaced = _without(words, marks if bare else {p for p in marks if words[p].xpos == "."})
    for position, (word, space) in enumerate(spaced):
        text = word.text.lower() if lower else word.text
        if hasty and word.upos != "PUNCT":
            text = text.replace("'", "").replace("\u2019", "") or text
        if short:
            text = random.choice(_SPELLINGS.get(text.lower(), (text,)))
        spaced[position] = replace(word, text=text), space
    root = next(position for position, (word, _) in enumerate(spaced) if word.head < 0)
    if random.random() < 0.15:
        spaced.append(
            (Word(random.choice(_FACES), 0, 0, "SYM", "NFP", "", root, "discourse"), True)
        )
    if random.random() < 0.15:
        cry = Word(random.choice(_CRIES), 0, 0, "INTJ", "UH", "", root, "discourse")
        spaced = [
            (replace(word, head=word.head + (word.head >= 0)), space)
            for word, space in [(cry, True), *spaced]
        ]
    return laid_out(spaced)


def is_conversational(words: Sequence[Word]) -> bool:
    return any("Person=1" in word.feats or "Person=2" in word.feats for word in words)
