"""What surrounds each mention."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from topicloom.linking.names import Names
from topicloom.linking.questions import Question, by_text
from topicloom.linking.terms import characters, terms
from topicloom.linking.tokens import Tokens, name_key, tokenize

WINDOW = 40  # tokens on each side
_NEAR = 5
_EXCERPT = 24  # tokens on each side, for the encoder
_MAX_EXCERPT = 500  # characters on each side


@dataclass(frozen=True, slots=True)
class Context:
    key: str  # of the mention
    left: list[str]
    right: list[str]
    excerpt: str
    neighbours: dict[str, int]  # the other names in the window, and the tokens between
    terms: set[str]  # of the window, but not of the mention
    near_terms: set[str]
    characters: set[str]
    text_names: set[str]  # of the whole text
    text_terms: set[str]
    slots: list[str]  # the mention's immediate surroundings, in a fixed order


def contexts(questions: Sequence[Question], names: Names) -> list[Context]:
    found = []
    for positions in by_text(questions):
        text = _Text(tokenize(questions[positions[0]].passage.text), names)
        found += [text.context(questions[position]) for position in positions]
    return found


class _Text:
    def __init__(self, tokens: Tokens, names: Names) -> None:
        self.tokens = tokens
        self.found = list(names.find(tokens.words))
        self.names, self.terms = {key for _, _, key in self.found}, terms(tokens.words)
        self.masked: list[str | None] = list(tokens.words)  # a name is one token
        for first, last, _ in self.found:
            self.masked[first:last] = ["<name>", *[None] * (last - first - 1)]

    def context(self, question: Question) -> Context:
        span, tokens, key = question.span, self.tokens, name_key(question.mention)
        first, last = bisect_right(tokens.ends, span.start), bisect_left(tokens.starts, span.end)
        low, high = max(first - WINDOW, 0), min(last + WINDOW, len(tokens.words))
        left, right = tokens.words[low:first], tokens.words[last:high]
        neighbours: dict[str, int] = {}
        for start, end, name in self.found[
            bisect_left(self.found, (low,)) : bisect_left(self.found, (high,))
        ]:
            if name != key and (distance := max(start - last, first - end)) >= 0:
                neighbours[name] = min(distance, neighbours.get(name, distance))
        own = key.split() or [""]
        before = [word for word in self.masked[low:first] if word]
        after = [word for word in self.masked[last:high] if word]
        text = question.passage.text
        opening = tokens.starts[max(first - _EXCERPT, 0)] if left else span.start
        closing = tokens.ends[min(last + _EXCERPT, high) - 1] if right else span.end
        slots = [
            *(" ".join(side[-width:]) for side in (left, before) for width in (1, 2, 3, 4)),
            *(" ".join(side[:width]) for side in (right, after) for width in (1, 2, 3, 4)),
            " ".join([*before[-1:], "_", *after[:1]]),
            _shape(text[max(span.start - 3, 0) : span.start]),
            _shape(text[span.end : span.end + 4]),
            own[-1],
            own[0],
        ]
        return Context(
            key,
            left,
            right,
            text[max(opening, span.start - _MAX_EXCERPT) : min(closing, span.end + _MAX_EXCERPT)],
            neighbours,
            terms([*left, "", *right]) - terms(own),
            terms([*left[-_NEAR:], "", *right[:_NEAR]]),
            characters(left + right) - set(own),
            self.names,
            self.terms,
            slots,
        )


def _shape(text: str) -> str:
    return "".join(
        "A" if c.isupper() else "0" if c.isdigit() else "a" if c.isalpha() else c for c in text
    )
