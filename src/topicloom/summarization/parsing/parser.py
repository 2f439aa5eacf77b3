"""Dependency trees for the turns of dialogues."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

from stanza import Document

from topicloom.documents import Turn
from topicloom.errors import UserError
from topicloom.summarization.parsing.folders import compact_folder
from topicloom.summarization.parsing.pieces import Piece, Span, mended, pieces, shortened, words_in
from topicloom.summarization.parsing.pipelines import compact_pipeline, official_pipeline
from topicloom.summarization.parsing.settings import ParsingSettings
from topicloom.summarization.structures import Sentence, Word

MOST_GIVEN_WORDS = 500
_CHARACTERS_AT_ONCE = 200_000  # Stanza's documents take a kilobyte for each word
_SENTENCES_AT_ONCE = 250
_LONGEST_FORM = 30  # what the tagger sees of a word
_DEFAULTS = ParsingSettings()

Spanned = tuple[str, Sequence[Span]]  # a text, and where one sentence's words stand in it


class Parser:
    def __init__(self, settings: ParsingSettings = _DEFAULTS, device: str = "cpu") -> None:
        if settings.models == "official":
            self._pipeline = official_pipeline(device=device)
        else:
            self._pipeline = compact_pipeline(compact_folder(settings.models), device)

    def parse(self, dialogues: Sequence[Sequence[Turn]]) -> list[list[Sentence]]:
        """The sentences of each dialogue, in order. A blank turn has none."""
        places = [
            (dialogue, number, piece)
            for dialogue, turns in enumerate(dialogues)
            for number, turn in enumerate(turns)
            for piece in pieces(turn)
        ]
        tokenized = self._tokenized([piece for *_, piece in places if not piece.aside])
        found: list[tuple[int, int, Spanned | Piece]] = []
        for dialogue, number, piece in places:
            text = dialogues[dialogue][number].text
            if piece.aside:
                found.append((dialogue, number, piece))
                continue
            for sentence in next(tokenized):
                found += [
                    (dialogue, number, (text, part))
                    for part in shortened(text, mended(text, sentence))
                ]
        trees = iter(self._trees([part for *_, part in found if not isinstance(part, Piece)]))
        parsed: list[list[Sentence]] = [[] for _ in dialogues]
        for dialogue, number, part in found:
            if isinstance(part, Piece):
                _add_aside(parsed[dialogue], number, part)
            else:
                parsed[dialogue].append(Sentence(number, next(trees)))
        return parsed

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        """Each sentence is a turn of its own, whose text is its words joined by spaces."""
        spanned = []
        for number, words in enumerate(sentences, 1):
            if len(words) > MOST_GIVEN_WORDS or not all(words):
                raise UserError(
                    f"sentence {number}: expected at most {MOST_GIVEN_WORDS} words, none empty"
                )
            ends = accumulate(len(word) + 1 for word in words)
            spans = [(end - 1 - len(word), end - 1) for word, end in zip(words, ends, strict=True)]
            spanned.append((" ".join(words), spans))
        return [Sentence(turn, words) for turn, words in enumerate(self._trees(spanned))]

    def _tokenized(self, prose: Sequence[Piece]) -> Iterator[list[list[Span]]]:
        """The sentences of each piece."""
        ends = accumulate(len(piece.text) for piece in prose)
        for _, group in groupby(prose, key=lambda _: next(ends) // _CHARACTERS_AT_ONCE):
            batch = list(group)
            texts = [piece.text for piece in batch]
            documents = self._pipeline.bulk_process(texts, processors="tokenize")
            for piece, document in zip(batch, documents, strict=True):
                yield [list(_spans(piece, sentence)) for sentence in document.sentences]

    def _trees(self, sentences: Sequence[Spanned]) -> list[list[Word]]:
        trees: list[list[Word]] = [[] for _ in sentences]
        lengths = [len(spans) for _, spans in sentences]
        order = sorted(filter(lengths.__getitem__, range(len(lengths))), key=lengths.__getitem__)
        for _, group in groupby(order, key=lengths.__getitem__):  # even batches are the quickest
            even = list(group)
            for first in range(0, len(even), _SENTENCES_AT_ONCE):
                batch = even[first : first + _SENTENCES_AT_ONCE]
                document = Document([_rows(*sentences[position]) for position in batch])
                self._pipeline(document, processors="pos,lemma,depparse")
                for position, sentence in zip(batch, document.sentences, strict=True):
                    text, spans = sentences[position]
                    trees[position] = [
                        Word(
                            text[start:end],
                            start,
                            end,
                            w.upos,
                            w.xpos,
                            w.feats or "",
                            w.head - 1,
                            w.deprel,
                        )
                        for (start, end), w in zip(spans, sentence.words, strict=True)
                    ]
        return trees


def _spans(piece: Piece, sentence: Any) -> Iterator[Span]:
    for token in sentence.tokens:
        # The words of a contraction have no offsets if they don't spell it.
        placed = all(word.start_char is not None for word in token.words)
        for part in token.words if placed else [token]:
            for first, last in words_in(piece.text, part.start_char, part.end_char):
                yield piece.start + first, piece.start + last


def _rows(text: str, spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [
        {"id": number, "text": text[start:end][:_LONGEST_FORM].replace("’", "'")}
        for number, (start, end) in enumerate(spans, 1)
    ]


def _add_aside(sentences: list[Sentence], turn: int, aside: Piece) -> None:
    """It hangs on the turn's last sentence, as emoticons do in the treebanks."""
    if not sentences or sentences[-1].turn != turn:
        sentences.append(Sentence(turn, []))
    words = sentences[-1].words
    if words and words[-1].xpos == "NFP" and words[-1].deprel == "discourse":
        head = words[-1].head  # no search, so a long row of emoji stays linear
    else:
        head = next((position for position, word in enumerate(words) if word.head < 0), -1)
    end, relation = aside.start + len(aside.text), "discourse" if words else "root"
    words.append(Word(aside.text, aside.start, end, "SYM", "NFP", "", head, relation))
