"""The words of one argument, and the arguments that a coordination stands for."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from topicloom.summarization.openie import lexicon
from topicloom.summarization.openie.tree import Node, in_order

_ASIDES = ("parataxis", "discourse", "vocative", "reparandum", "dislocated", "list", "punct")
_OUTSIDE = ("case", "cc", "mark", "cop", "aux", "nsubj", "csubj", "expl")
_OF_CLAUSE = ("obl", "advcl", "ccomp", "xcomp", "obj")
_BREAKS = (",", "(", "[", "-", "--", "–", "—", ":", ";")
_PAIRS = {"(": ")", "[": "]", "“": "”", "``": "''", '"': '"'}


def phrase(head: Node, without: Collection[Node] = (), restricted: bool = False) -> list[Node]:
    """The phrase without its preposition, and without what makes a statement of its own.

    `restricted` keeps the clauses that tell which one is meant: "the man who called".
    """
    nodes = [head]
    for node in nodes:
        for child in node.children:
            if child in without or (node is head and _is_outside(child, head)):
                continue
            if child.role == "acl":
                nodes += clause(child) if _completes(child, node, restricted) else []
            elif not _is_aside(child, node):
                nodes.append(child)
    return _punctuated(nodes)


def clause(head: Node, without: Collection[Node] = ()) -> list[Node]:
    nodes = [head]
    for node in nodes:
        nodes += [x for x in node.children if x.role not in _ASIDES and x not in without]
    return _punctuated(nodes)


def prepositions(head: Node) -> list[Node]:
    cases = [node for node in head.find("case") if node.index < head.index]
    grades = [word for node in _before_preposition(head) for word in node.subtree()]
    return in_order([*grades, *(word for case in cases for word in (case, *case.find("fixed")))])


def conjuncts(head: Node) -> list[Node]:
    """Those of which a statement about all holds singly. "Tea or coffee" is one phrase."""
    others = [node for node in head.find("conj") if not _is_clause(node)]
    words = {word for node in (head, *others) for word in node.forms("cc")}
    if head.role == "conj":
        words -= head.forms("cc")
    splits = (
        words <= {"and", "both", "but", "as", "plus", "n"}
        and not any(node.forms("advmod") & lexicon.NEGATORS for node in others)
        and not any(node.first.neighbour(-1) in ("-", "/") for node in others)
        and not head.forms("case") & {"between", "among"}
        # In "red and white wine" the first conjunct is no whole phrase.
        and not any(_shares_noun(head, node) for node in others)
    )
    return [head, *others] if splits else [head]


def variants(
    head: Node, without: Collection[Node] = (), restricted: bool = False
) -> list[list[Node]]:
    """One conjunct's phrase; or several, as in "the mother of Ann and Bob"."""
    without = [*without, *conjuncts(head)[1:]]
    owner = next((node for node in head.find("nmod") if "of" in node.forms("case")), None)
    owners = conjuncts(owner) if owner and head.form not in lexicon.MIXTURES else []
    # A conjunct with an "of" of its own was most likely meant to stand beside the head.
    if owner is None or len(owners) < 2 or any(node.find("nmod") for node in owners[1:]):
        return [phrase(head, without, restricted)]
    stem = phrase(head, [*without, owner])
    before = [node for node in stem if node.index < owner.index] + prepositions(owner)
    after = [node for node in stem if node.index > owner.index]
    return [[*before, *phrase(node, owners), *after] for node in owners]


def loose_modifiers(head: Node) -> list[Node]:
    """Phrases after a noun that can be said separately: "a flat | in Leeds"."""
    if head.word.upos not in ("NOUN", "PROPN") or head.form in lexicon.INDEFINITES:
        return []
    return [
        node
        for node in head.find("nmod")
        if node.index > head.index
        and node.forms("case") & lexicon.LOOSE_PREPOSITIONS
        and not is_idiom(node)
        and not (head.word.upos == "PROPN" and node.forms("case") & {"for", "on"})  # in a name
    ]


def is_idiom(node: Node) -> bool:
    return f"{node.neighbour(-1)}_{node.form}" in lexicon.IDIOMS


def is_set_off(node: Node) -> bool:
    return node.first.neighbour(-1) in _BREAKS


def _before_preposition(head: Node) -> list[Node]:
    """The "shortly" of "shortly before noon"."""
    cases = [node.index for node in head.find("case") if node.index < head.index]
    if not cases or head.find("cop"):
        return []
    return [node for node in head.find("advmod", "nmod", "obl") if node.index < cases[0]]


def _is_clause(node: Node) -> bool:
    return node.is_predicate or node.subject is not None


def _shares_noun(head: Node, other: Node) -> bool:
    return head.word.upos == "ADJ" and other.word.upos == "NOUN" and not other.find("det")


def _is_outside(child: Node, head: Node) -> bool:
    if child.role in _OUTSIDE:
        is_possessive = child.role == "case" and child.index > head.index
        return not (is_possessive or child.form in ("either", "neither"))
    if child in _before_preposition(head):
        return True
    if child.role == "conj":
        return _is_clause(child)
    if not (copula := head.find("cop")):
        is_filler = child.role == "advmod" and child.form in lexicon.FILLERS - {"only", "too", "so"}
        return is_filler or (child.role in ("ccomp", "advcl") and is_set_off(child))
    if child.role == "advmod":
        grades = child.index == head.index - 1 and child.form in ("too", "so")
        of_verb = child.form in lexicon.NEGATORS | lexicon.HEDGES | lexicon.FILLERS
        return not (copula[-1].index < child.index < head.index) or (of_verb and not grades)
    is_measure = child.role == "obl" and copula[-1].index < child.index < head.index
    return child.role in _OF_CLAUSE and not is_measure


def _is_aside(child: Node, parent: Node) -> bool:
    if child.role in _ASIDES or is_idiom(child):
        return True
    follows = child.index > parent.index and child.role in ("appos", "nmod", "amod", "advcl", "dep")
    # "Leeds, England" and "May 5, 1990" stay whole.
    is_part = {child.word.upos, parent.word.upos} <= {"PROPN", "NUM"} and not child.find("case")
    if follows and is_part and child.first.neighbour(-1) == ",":
        return child.role == "appos" and len(child.subtree()) > 4
    return follows and is_set_off(child)


def _completes(child: Node, noun: Node, restricted: bool) -> bool:
    if is_set_off(child):
        return False
    is_complement = child.word.deprel == "acl" and bool(child.find("mark"))  # "a plan to leave"
    says_little = noun.word.upos == "PRON" or noun.form in lexicon.INDEFINITES
    return (
        restricted or is_complement or says_little or bool(noun.forms("det") & lexicon.QUANTIFIERS)
    )


def _punctuated(words: Iterable[Node]) -> list[Node]:
    """The words in order, with the punctuation between neighbours, and quotes closed."""
    nodes = in_order(words)
    sentence = nodes[0].sentence
    marks = []
    for left, right in pairwise(nodes):
        gap = sentence[left.index + 1 : right.index]
        if all(node.role == "punct" for node in gap):
            marks += gap
    for opening, closing in _PAIRS.items():
        inside = [node for node in marks if node.form in (opening, closing)]
        if len(inside) % 2 and nodes[-1].neighbour(1) == closing:
            marks.append(sentence[nodes[-1].index + 1])
        elif len(inside) % 2 and nodes[0].neighbour(-1) == opening:
            marks.append(sentence[nodes[0].index - 1])
        elif len(inside) % 2:
            marks = [node for node in marks if node not in inside]
    return in_order([*nodes, *marks])
