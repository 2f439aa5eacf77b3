"""A parsed sentence as a tree that can be walked both ways."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from topicloom.summarization.openie import lexicon
from topicloom.summarization.structures import Sentence, Word


@dataclass(eq=False, slots=True)
class Node:
    index: int
    word: Word
    sentence: list[Node] = field(repr=False)
    form: str  # lower case, with plain apostrophes
    role: str  # the dependency relation without its subtype
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)

    def find(self, *roles: str) -> list[Node]:
        """The dependents in these relations. "obl" covers "obl:agent", but not the reverse."""
        return [node for node in self.children if node.role in roles or node.word.deprel in roles]

    def forms(self, *roles: str) -> set[str]:
        return {node.form for node in self.find(*roles)}

    def neighbour(self, distance: int) -> str:
        """The form of the word that far to the right; empty beyond the sentence."""
        index = self.index + distance
        return self.sentence[index].form if 0 <= index < len(self.sentence) else ""

    def subtree(self) -> list[Node]:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return in_order(nodes)

    @property
    def first(self) -> Node:
        """The first word of its phrase, punctuation aside."""
        return next((node for node in self.subtree() if node.role != "punct"), self)

    @property
    def is_verb(self) -> bool:
        return self.word.upos in ("VERB", "AUX")

    @property
    def is_predicate(self) -> bool:
        return self.is_verb or bool(self.find("cop"))

    @property
    def leader(self) -> Node:
        """The first of several verbs that share a subject."""
        node = self
        while node.role == "conj" and node.parent and not node.subject:
            node = node.parent
        return node

    @property
    def subject(self) -> Node | None:
        """The nearest one. An outer subject ("the trouble is that ...") belongs to another verb."""
        found = self.find("nsubj", "csubj")
        if "to" not in self.forms("mark"):
            found = [node for node in found if "outer" not in node.word.deprel]
        return min(found, key=lambda node: abs(node.index - self.index), default=None)


Piece = Node | str  # a word of the sentence, or one that it only implies


def build(sentence: Sentence) -> list[Node]:
    nodes: list[Node] = []
    for index, word in enumerate(sentence.words):
        form = word.text.lower().replace("’", "'")
        nodes.append(Node(index, word, nodes, form, word.deprel.partition(":")[0]))
    for node in nodes:
        if node.word.head >= 0:
            node.parent = nodes[node.word.head]
    for node in nodes:
        if (anchor := _time_anchor(node)) and anchor.parent is node.parent:
            node.parent, node.role = anchor, "compound"
            node.word = replace(node.word, head=anchor.index, deprel=node.role)
        if node.parent:
            node.parent.children.append(node)
    return nodes


def _time_anchor(node: Node) -> Node | None:
    """The parser tends to hang the last word of "in May 1990" or "at 3 p.m." on the verb."""
    if not (node.index and node.parent):
        return None
    before = node.sentence[node.index - 1]
    is_year = node.word.upos == "NUM" and before.form in lexicon.MONTHS and not before.is_verb
    is_hour = node.form in lexicon.DAY_HALVES and before.word.upos == "NUM" and not node.is_verb
    return before if is_year or is_hour else None


def in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(set(nodes), key=lambda node: node.index)
