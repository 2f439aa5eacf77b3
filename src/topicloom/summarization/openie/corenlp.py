"""Stanford OpenIE, from a CoreNLP server, through Stanza's client."""

from collections.abc import Iterator, Sequence
from typing import Any

from topicloom.errors import UserError
from topicloom.summarization.openie import mood
from topicloom.summarization.openie.clauses import Fact
from topicloom.summarization.openie.tree import Node, Piece

_SENTENCES_AT_ONCE = 25  # the server takes 100,000 characters and a minute for each request
# The server keeps our words and sentences, so that its positions are ours. Its own coreference
# is left off: it is known to fail together with OpenIE.
_PROPERTIES = {"tokenize.whitespace": "true", "ssplit.eolonly": "true"}
_ANNOTATORS = "tokenize,ssplit,pos,lemma,depparse,natlog,openie"
_SLOTS = ("subject", "relation", "object")


class CoreNLP:
    def __init__(self, url: str) -> None:
        from stanza.server import CoreNLPClient, StartServer

        self._url = url
        self._client = CoreNLPClient(
            StartServer.DONT_START, url, annotators=_ANNOTATORS, output_format="json"
        )

    def facts(self, sentences: Sequence[list[Node]]) -> list[list[Fact]]:
        """For each sentence. The server would assert questions and conditions, so gets none."""
        found: list[list[Fact]] = [[] for _ in sentences]
        plain = [number for number, words in enumerate(sentences) if _is_statement(words)]
        for first in range(0, len(plain), _SENTENCES_AT_ONCE):
            batch = plain[first : first + _SENTENCES_AT_ONCE]
            for number, own in zip(batch, self._ask([sentences[n] for n in batch]), strict=True):
                found[number] = own
        return found

    def _ask(self, sentences: list[list[Node]]) -> list[list[Fact]]:
        from stanza.server import AnnotationException, TimeoutException

        text = "\n".join(" ".join(node.word.text for node in words) for words in sentences)
        try:
            answer = self._client.annotate(text, properties=_PROPERTIES)
            return [
                _fullest([Fact(*_slots(triple, words)) for triple in own["openie"]])
                for words, own in zip(sentences, answer["sentences"], strict=True)
            ]
        except (AnnotationException, TimeoutException) as error:
            raise UserError(f"the CoreNLP server at {self._url} failed: {error}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self._url} doesn't answer as a CoreNLP server does") from error


def _is_statement(words: list[Node]) -> bool:
    root = next((node for node in words if node.parent is None), None)
    is_unsure = any("?" in node.form or mood.condition_marker(node) for node in words)
    return root is not None and not is_unsure and mood.is_asserted(root)


def _slots(triple: dict[str, Any], words: list[Node]) -> Iterator[list[Piece]]:
    """A slot may skip words of its span, and add some, such as "is"."""
    for slot in _SLOTS:
        start, end = triple[f"{slot}Span"]
        left = words[max(start, 0) : end]
        pieces: list[Piece] = []
        for text in triple[slot].split():
            node = next((node for node in left if node.word.text == text), None)
            left = left[left.index(node) + 1 :] if node else left
            pieces.append(node or text)
        yield pieces


def _fullest(facts: list[Fact]) -> list[Fact]:
    """The server adds every shortened form of a triple. Those go."""
    sets = [[set(slot) for slot in fact] for fact in facts]
    return [
        fact
        for fact, own in zip(facts, sets, strict=True)
        if fact.subject
        and not any(
            own != other and all(map(set.issubset, own, other, strict=True)) for other in sets
        )
    ]
