"""Finds the phrases that may refer to something, with OntoNotes' boundaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from topicloom.documents import Turn
from topicloom.summarization.structures import Mention, Sentence, Word

_FORMS = {
    "i": "i me my mine myself im ive imma",
    "you": "you your yours yourself yourselves u ur urs urself ya yu yer youre yall y'all",
    "we": "we us our ours ourselves 's",
    "he": "he him his himself hes",
    "she": "she her hers herself shes",
    "it": "it its itself",
    "they": "they them their theirs themselves theyre em 'em",
    "this": "this that",
    "these": "these those",
}
PRONOUNS = {form: pronoun for pronoun, forms in _FORMS.items() for form in forms.split()}
_UNMISTAKABLE = {"me", "my", "myself", "you", "your", "u", "ur", "im", "ive", "youre", "he", "she"}
_BEFORE = {"det", "amod", "compound", "nummod", "nmod", "flat"}
_AFTER = {"nmod", "acl", "amod", "appos", "flat", "nummod", "compound", "goeswith", "fixed"}
_PARTS = {"flat", "fixed", "goeswith", "nmod:desc", "nummod", "amod", "det", "reparandum"}
_PAIRS = {"(": ")", "[": "]", "“": "”", '"': '"', "‘": "’"}


@dataclass(slots=True, eq=False)
class Phrase:
    sentence: int
    turn: int
    speaker: str
    words: list[Word]  # of the whole sentence
    head: int
    first: int
    last: int
    children: list[int]
    pronoun: str  # a key of _FORMS, or empty
    coordinated: bool
    quoted: bool

    @property
    def word(self) -> Word:
        return self.words[self.head]

    @property
    def name_words(self) -> list[Word]:
        """The head, with the other words of its name."""
        parts = [
            c for c in self.children if self.words[c].deprel in ("flat", "compound", "nmod:desc")
        ]
        return [self.words[position] for position in sorted([self.head, *parts])]

    def mention(self, turns: Sequence[Turn]) -> Mention:
        start, end = self.words[self.first].start, self.words[self.last].end
        return Mention(self.turn, start, end, turns[self.turn].text[start:end])


def _pronoun(word: Word) -> str:
    form = word.text.lower().replace("’", "'")
    if form in _UNMISTAKABLE and not (word.upos == "PROPN" and word.text.isupper()):
        return PRONOUNS[form]
    is_pronoun = word.upos == "PRON" or (word.upos == "DET" and word.deprel != "det")
    return PRONOUNS.get(form, "") if is_pronoun and word.xpos != "WDT" else ""


def _is_nominal(word: Word) -> bool:
    if word.deprel in _PARTS:
        return False
    return word.upos == "PROPN" or (word.upos in ("NOUN", "NUM") and word.deprel != "compound")


def _quoted(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> Iterator[list[bool]]:
    """Whether each word stands in quotation marks. They close when the speaker changes."""
    inside, speaker = False, None
    for sentence in sentences:
        turn, flags = turns[sentence.turn], []
        inside, speaker = inside and turn.speaker == speaker, turn.speaker
        for word in sentence.words:
            if word.text in ('"', "“", "”"):
                after = turn.text[word.end : word.end + 1]
                inside = word.text == "“" or (word.text == '"' and after.isalnum())
            flags.append(inside)
        yield flags


class _Tree:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.children: dict[int, list[int]] = defaultdict(list)
        for position, word in enumerate(words):
            self.children[word.head].append(position)

    def _below(self, tops: list[int]) -> list[int]:
        found = list(tops)
        for position in found:
            found += self.children[position]
        return [position for position in found if self.words[position].upos != "PUNCT"]

    def _belongs(self, head: int, child: int) -> bool:
        word = self.words[child]
        if child < head:
            # "Today, a man" is no phrase, though a predicate's tree makes it look like one.
            return word.deprel.partition(":")[0] in _BEFORE and word.deprel != "nmod"
        return word.deprel.partition(":")[0] in _AFTER or word.xpos == "POS"

    def conjuncts(self, head: int) -> list[int]:
        return [
            child
            for child in self.children[head]
            if self.words[child].deprel == "conj"
            and self.words[child].upos in ("NOUN", "PROPN", "PRON")
            and all(self.words[below].deprel != "cop" for below in self.children[child])
        ]

    def span(self, head: int, *, coordinated: bool) -> tuple[int, int]:
        tops = [child for child in self.children[head] if self._belongs(head, child)]
        if conjuncts := self.conjuncts(head):
            tops = tops + conjuncts if coordinated else [top for top in tops if top < conjuncts[0]]
        inside = [head, *self._below(tops)]
        first, last = min(inside), max(inside)
        # A bracket that opens or closes within the phrase brings its partner along.
        texts = [word.text for word in self.words[first : last + 1]]
        for opening, closing in _PAIRS.items():
            surplus = (
                texts.count(opening) - texts.count(closing)
                if opening != closing
                else texts.count(opening) % 2
            )
            if surplus > 0 and last + 1 < len(self.words) and self.words[last + 1].text == closing:
                last += 1
            elif surplus and first and self.words[first - 1].text == opening:
                first -= 1
        return first, last


def find_phrases(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Phrase]:
    """In reading order, the longer first. No two have the same boundaries."""
    phrases = []
    for number, (sentence, quoted) in enumerate(
        zip(sentences, _quoted(turns, sentences), strict=True)
    ):
        tree, found = _Tree(sentence.words), {}
        speaker = turns[sentence.turn].speaker
        for head, word in enumerate(sentence.words):
            pronoun = _pronoun(word)
            if not pronoun and not _is_nominal(word):
                continue
            for coordinated in (False, True) if tree.conjuncts(head) else (False,):
                bare = bool(pronoun) and not coordinated
                first, last = (head, head) if bare else tree.span(head, coordinated=coordinated)
                if bare or (first, -last) not in found:
                    found[first, -last] = Phrase(
                        number, sentence.turn, speaker, sentence.words, head, first, last,
                        tree.children[head], pronoun if bare else "", coordinated, quoted[head],
                    )  # fmt: skip
        phrases += [found[span] for span in sorted(found)]
    return phrases
