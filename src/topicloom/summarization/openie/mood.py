"""Which clauses a speaker puts forward as true: not questions, conditions, wishes or doubts."""

from topicloom.summarization.openie import lexicon
from topicloom.summarization.openie.phrases import is_set_off
from topicloom.summarization.openie.tree import Node, in_order

_NO_CONDITION = ("even", "as", "than")  # before "if"
_SIDE_BY_SIDE = ("conj", "parataxis")


def is_asserted(node: Node) -> bool:
    """Whether the clause or phrase at `node` lies outside everything that suspends belief."""
    if condition_marker(node) or _is_alternative(node):
        return False
    parent = node.parent
    if parent is None or (_is_main(node) and (node.subject or node.role == "parataxis")):
        is_subordinate = parent and (condition_marker(parent) or "that" in node.forms("mark"))
        return not (_is_question(node) or is_subordinate)
    if node.role in ("ccomp", "csubj") and not _is_vouched_for(node, parent):
        return False
    if node.role == "advcl" and (_lies_ahead(node) or _is_inverted(node)):
        return False
    if node.role == "acl" and _is_unspecific(node, parent):
        return False
    return is_asserted(parent)


def condition_marker(head: Node) -> list[Node]:
    """The words that make this clause a condition. The parser's label for them isn't trusted."""
    for node in head.children:
        if node.index < head.index:
            if node.form in lexicon.CONDITIONS and (head.subject or node.neighbour(1) != "any"):
                return [node]
            if node.form in lexicon.CONDITION_VERBS and node.role == "mark":
                return [node]
            if node.role == "mark" and (node.form, node.neighbour(1)) in (
                ("in", "case"),
                ("as", "though"),
            ):
                return node.sentence[node.index : node.index + 2]
    start = head.first
    before = [start.neighbour(distance) for distance in (-2, -1, 0)]
    if head.subject and before[1:] == ["long", "as"] and before[0] in ("as", "so"):
        return head.sentence[start.index - 2 : start.index + 1]
    if head.subject and before[:2] == ["in", "case"] and start.form != "of":
        return head.sentence[start.index - 2 : start.index]
    opening = head.sentence[start.index : start.index + 3]
    if head.role == "advcl" and [node.form for node in opening] == ["as", "long", "as"]:
        return opening
    opens = head.role == "advcl" or (head.find("parataxis") and head.sentence[-1].form != "?")
    if opens and start.form in ("had", "should", "were") and _is_inverted(head):
        return [start]
    return []


def conditions(sentence: list[Node]) -> dict[Node, Node]:
    """For each clause that holds only under a condition, the clause that states it."""
    found = {}
    for node in sentence:
        marker = condition_marker(node)
        if not marker or node.role in ("ccomp", "conj") or marker[0].neighbour(-1) in _NO_CONDITION:
            continue
        governor = node.parent
        while governor and governor.parent and not (governor.is_predicate and governor.subject):
            governor = governor.parent
        if governor:
            found[governor] = node
            for other in governor.find(*_SIDE_BY_SIDE):
                if node.index < governor.index or (not other.subject and other.index < node.index):
                    found.setdefault(other, node)
            if governor.role == "ccomp" and governor.parent and node.index < governor.parent.index:
                found.setdefault(governor.parent, node)
            for other in governor.find("ccomp"):
                found.setdefault(other, node)
    return found


def has_stray_condition(sentence: list[Node]) -> bool:
    """Whether the tree has lost track of an "if", so that any clause may depend on it."""
    placed = {word for node in sentence if node.is_predicate for word in condition_marker(node)}
    return any(
        node not in placed
        and (
            (node.form in ("if", "unless") and node.neighbour(1) != "any")
            or (node.neighbour(-1), node.form, node.neighbour(1)) == ("as", "long", "as")
        )
        and node.neighbour(-1) != "even"
        and not (node.parent and node.parent.role == "advcl" and condition_marker(node.parent))
        for node in sentence
    )


def negators(head: Node) -> list[Node]:
    """What negates the verb: its own dependents, and whatever stands just before it."""
    subject = head.subject
    verbs = [*head.find("aux", "cop"), *([head] if head.is_verb else [])]
    near = [node for verb in (head, *verbs) for node in verb.find("advmod", "aux", "cc")]
    for verb in verbs:
        near += head.sentence[max(verb.index - 1, 0) : verb.index + 2]
    found = [
        node
        for node in near
        if node.form in lexicon.NEGATORS
        and node is not head
        and node.neighbour(1) not in ("only", "just")
        and not (node.index > head.index and node.parent is not head and node.form != "n't")
        and not (subject and node.index < subject.index and node.parent is not head)
    ]
    for node in head.find("advmod"):
        if node.form in ("longer", "more") and node.neighbour(-1) == "no":
            found += [head.sentence[node.index - 1], node]
    return in_order(found)


def is_negative(head: Node) -> bool:
    """Under negation no detail may be left out: "not on Monday" is less than "not"."""
    arguments = [head, *head.find("nsubj", "obj")]
    return bool(
        negators(head)
        or head.form in lexicon.NEGATIVE_VERBS | lexicon.FUSED_NOT
        or any({node.form, *node.forms("det")} & lexicon.NEGATIVE_WORDS for node in arguments)
    )


def _is_main(node: Node) -> bool:
    return node.parent is None or (node.role in _SIDE_BY_SIDE and _is_main(node.parent))


def _is_question(head: Node) -> bool:
    if _looks_like_question(head):
        return True
    mark = next((node for node in head.sentence[head.index :] if "?" in node.form), None)
    if mark is None:
        return False
    # In "I'm at the shop, do you need milk?" the mark belongs to a later clause. A tag has no
    # verb of its own, and leaves the whole a question.
    return not any(
        _is_main(node)
        and (node.word.upos == "VERB" or node.find("cop"))
        and _looks_like_question(node)
        for node in head.sentence[head.index + 1 : mark.index]
    )


def _looks_like_question(head: Node) -> bool:
    subject = head.subject
    asks = head.form in lexicon.WH_WORDS or any(
        child.first.form in lexicon.WH_WORDS and not child.find("acl")
        for child in head.find("nsubj", "obj", "advmod", "obl", "det", "mark")
        if child.index < head.index and child.word.upos != "VERB"
    )
    return asks or (subject is not None and _is_inverted(head))


def _is_inverted(head: Node) -> bool:
    subject = head.subject
    if head.find("nsubj:outer"):
        return False
    verbs = head.find("aux", "cop") or ([head] if head.word.upos == "AUX" else [])
    if subject is None or not verbs or verbs[0].index > subject.index or head.find("expl"):
        return bool(verbs and (there := head.find("expl")) and verbs[0].index < there[0].index)
    # "Here is the link" and "never have I" turn the order round without asking.
    fronted = verbs[0].neighbour(-1) in lexicon.NEGATORS | {"here"} or any(
        node.index < verbs[0].index and verbs[0].neighbour(-1) != ","
        for node in (head, *head.find("obl"))
    )
    return not fronted


def _is_alternative(node: Node) -> bool:
    """Of "I'll walk or take the bus" neither half is promised."""
    first = node.parent if node.role == "conj" and node.parent else node
    return (
        node.is_predicate
        and any("or" in other.forms("cc") and other.is_predicate for other in first.find("conj"))
        and not (negators(first) or first.forms("aux") & lexicon.POSSIBILITY)
    )


def _is_vouched_for(clause: Node, governor: Node) -> bool:
    if clause.role == "csubj" or _looks_like_question(clause) or governor.role == "xcomp":
        return False
    subject = governor.subject
    is_own = subject is None or subject.form in lexicon.FIRST_PERSON
    verbs = lexicon.REPORTS | lexicon.OPINIONS if is_own else lexicon.REPORTS
    is_unreal = governor.forms("aux") & {"would", "could", "might", "may", "should", "'d"}
    is_command = subject is None and governor.form in ("say", "suppose", "see")
    return governor.form in verbs and not (is_negative(governor) or is_unreal or is_command)


def _lies_ahead(clause: Node) -> bool:
    """In "I'll call when I get home", nobody has got home."""
    is_past = any(node.word.xpos == "VBD" for node in (clause, *clause.find("aux", "cop")))
    links = clause.forms("mark", "advmod") | {clause.first.form}
    is_timed = links & lexicon.TIME_LINKS or clause.first.neighbour(-1) == "soon"
    return bool(
        (is_timed and not is_past) or links & {"without", "instead", "rather", "than", "like"}
    )


def _is_unspecific(clause: Node, noun: Node) -> bool:
    """ "Anyone who calls" names no caller, and "the rumour that she left" no departure."""
    if clause.word.deprel == "acl" and (clause.subject or clause.find("mark")):
        return True
    if clause.subject and "that" in clause.forms("mark"):
        return True
    is_anyone = noun.word.upos == "PRON" or noun.forms("det") & lexicon.QUANTIFIERS
    verb = noun.parent if noun.role in ("obj", "obl") else None
    is_sought = verb and (is_negative(verb) or verb.form in lexicon.WANTS)
    is_sought = (
        is_sought and noun.word.upos == "NOUN" and noun.forms("det", "nmod:poss") <= {"a", "an"}
    )
    return bool(is_anyone or is_sought) and not is_set_off(clause)
