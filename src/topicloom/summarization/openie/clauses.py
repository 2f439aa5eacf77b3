"""The facts of a sentence: each asserted clause, with the subject that it has or implies."""

from collections.abc import Iterator
from typing import NamedTuple

from topicloom.summarization.openie import lexicon, mood, phrases
from topicloom.summarization.openie.predicates import Complement, Reading, auxiliaries, readings
from topicloom.summarization.openie.tree import Node, Piece

_US = ("'s", "s")
_MOST_FACTS = 40  # of one clause; beyond it a list of subjects stays one subject


class Fact(NamedTuple):
    subject: list[Piece]
    relation: list[Piece]
    object: list[Piece]


class Voices(NamedTuple):
    """Who speaks, and to whom. Either is empty if it is unknown."""

    speaker: str
    addressee: str


def facts(sentence: list[Node], voices: Voices) -> Iterator[Fact]:
    if mood.has_stray_condition(sentence):
        return
    conditions = mood.conditions(sentence)
    for node in sentence:
        if node.word.deprel == "nsubj:outer" and node.parent and node is not node.parent.subject:
            yield from _equation(node, node.parent, conditions)
        if node.role == "appos" and mood.is_asserted(node):
            yield from _apposition(node)
        elif (
            _opens_clause(node)
            and not _is_explanation(node)
            and mood.is_asserted(node)
            and not _is_formula(node)
        ):
            yield from _clause(node, voices, conditions.get(node))


def _opens_clause(node: Node) -> bool:
    if not node.is_predicate:
        return False
    if node.role == "conj" and node.parent and not node.subject:
        return _opens_clause(node.parent)
    if node.role == "advcl" and not node.subject:  # ", leaving the door open"
        return not node.find("mark") and node.word.xpos in ("VBG", "VBN")
    return node.role in ("root", "acl", "parataxis") or node.subject is not None


def _is_explanation(head: Node) -> bool:
    """The clause in "my fear is that he left" is true or not as the noun has it."""
    return any(node is not head.subject for node in head.find("nsubj:outer"))


def _equation(subject: Node, clause: Node, conditions: dict[Node, Node]) -> Iterator[Fact]:
    copula = next((node for node in clause.find("cop") if node.index > subject.index), None)
    if copula and clause not in conditions and mood.is_asserted(clause):
        words = phrases.clause(clause, clause.find("conj"))
        last = copula.index + (copula.neighbour(1) in lexicon.NOT)
        verbs = [
            node for node in words if node.parent is clause and subject.index < node.index <= last
        ]
        if rest := [node for node in words if node.index > last]:
            yield Fact([*phrases.phrase(subject, restricted=True)], [*verbs], [*rest])


def _is_formula(head: Node) -> bool:
    """ "You know" and "I think" manage the talk, and say nothing themselves."""
    subject = head.subject
    is_own = subject is None or subject.form in lexicon.FIRST_PERSON
    is_interjected = head.neighbour(-1) in ("you", "u") and (
        head.neighbour(1) == "," or bool(head.find("ccomp"))
    )
    if (head.form == "know" and is_interjected) or (head.form == "worry" and not subject):
        return True
    if any(mood.is_asserted(node) for node in head.find("ccomp")):
        return is_own and head.form in lexicon.OPINIONS | {"know", "see"}
    is_bare = not head.find("obj", "iobj", "obl", "xcomp", "ccomp", "cop", "expl")
    is_bare = is_bare and head.forms("advmod") <= lexicon.FILLERS | lexicon.NEGATORS
    is_light = head.word.upos == "AUX" or head.form in lexicon.OPINIONS | lexicon.REPORTS
    return is_bare and (head.form in lexicon.PRO_VERBS or is_light) and not _gap(head)


def _clause(head: Node, voices: Voices, condition: Node | None) -> Iterator[Fact]:
    leader = head.leader
    before: list[Piece] = [*_shared_auxiliaries(head, leader), *auxiliaries(head)]
    subjects = _subjects(leader)
    if not subjects and (head.form == "lets" or (head.form == "let" and head.neighbour(1) in _US)):
        yield from _proposal(head, voices.speaker, condition)
        return
    if not subjects:
        subject, before = _implied(head, leader, before, voices)
        if not subject:
            return
        subjects = [[subject]]
    whole = condition is not None or (leader is not head and _is_negated(before))
    found = readings(head, before, whole, _gap(head))
    if condition:
        marker = mood.condition_marker(condition)
        stated = [node for node in phrases.clause(condition) if node not in marker]
        found = [Reading([*a, *_apart(b, condition), *marker], [*stated]) for a, b in found]
    if len(subjects) * len(found) > _MOST_FACTS and leader.subject:
        subjects = [[*phrases.phrase(leader.subject)]]
    for subject_words in subjects:
        for relation, words in found:
            # A fragment that lacks both is too little to go on.
            if (words or leader.subject or len(relation) > 1) and not _breaks_off(words):
                yield Fact(subject_words, relation, words)


def _proposal(let: Node, speaker: str, condition: Node | None) -> Iterator[Fact]:
    """ "Let's meet at six": nobody has met."""
    if speaker and not condition:
        for verb in let.find("xcomp", "ccomp"):
            negated = bool(mood.negators(let) or mood.negators(verb))
            before: list[Piece] = ["proposes not to" if negated else "proposes to"]
            for relation, words in readings(verb, [*before, *verb.find("cop")], negated):
                yield Fact([speaker], relation, words)


def _breaks_off(words: list[Piece]) -> bool:
    """As "I used to" does, and "is gon|na" where the parser lost the rest."""
    return [word.form for word in words if isinstance(word, Node)] in (["to"], ["gon"], ["wan"])


def _apart(words: list[Piece], condition: Node) -> list[Piece]:
    inside = condition.subtree()
    return [word for word in words if word not in inside]


def _is_negated(words: list[Piece]) -> bool:
    return any(isinstance(word, Node) and word.form in lexicon.NEGATORS for word in words)


def _shared_auxiliaries(head: Node, leader: Node) -> list[Node]:
    """ "Won't call or write" denies both; "didn't call but wrote" only the first."""
    if head is leader or head.find("aux", "cop") or head.word.xpos in ("VBD", "VBZ"):
        return []
    shared = auxiliaries(leader)
    if head.word.xpos in ("VB", "VBP") and leader.word.xpos != "VB":
        shared = [node for node in shared if node.word.xpos == "MD" or node.form in lexicon.NOT]
        shared = shared if any(node.word.xpos == "MD" for node in shared) else []
    if "but" in head.forms("cc"):
        return [node for node in shared if node.form not in lexicon.NEGATORS | {"do", "did"}]
    return shared


def _subjects(head: Node) -> list[list[Piece]]:
    subject, parent = head.subject, head.parent
    if there := [node for node in head.find("expl") if node.form == "there" or not subject]:
        return [[there[0]]]
    if parent and head.role == "acl":
        if subject is None or subject.form in lexicon.RELATIVE_PRONOUNS:
            return [[*_antecedent(parent)]]
        if whose := [node for node in subject.children if node.form == "whose"]:
            return [[*_antecedent(parent), "'s", *phrases.phrase(subject, whose)]]
    if subject is None:
        return _subjects(parent) if parent and head.role == "advcl" else []
    if parent and head.role == "conj" and subject.form in ("which", "who"):
        return _subjects(parent) if parent.role == "acl" else []
    if subject.form in ("which", "who", "whom") or "which" in subject.forms("det"):
        return []  # "..., which is odd" speaks of a whole clause
    if subject.role == "csubj":
        return [[*phrases.clause(subject)]]
    together = head.form in lexicon.RECIPROCALS and not head.find("obj")
    if together or {"together", "each"} & {node.form for node in head.subtree()}:
        return [[*phrases.phrase(subject, restricted=True)]]
    if subject.first.neighbour(-1) == "neither":
        return [[subject.sentence[subject.first.index - 1], *phrases.phrase(subject)]]
    alike = phrases.conjuncts(subject)
    return [[*phrases.phrase(node, alike[1:], restricted=True)] for node in alike]


def _antecedent(noun: Node) -> list[Node]:
    if noun.find("cop") and noun.subject and noun.subject.form not in ("it", "this", "that"):
        return phrases.phrase(noun.subject)  # "Ann is a nurse who works nights"
    return phrases.phrase(noun, [*noun.find("acl", "conj"), *phrases.loose_modifiers(noun)])


def _gap(head: Node) -> Complement | None:
    """The object that a relative clause lacks: "the book (that) I read"."""
    noun, subject = head.parent, head.subject
    if head.role != "acl" or not (noun and subject) or subject.form in lexicon.RELATIVE_PRONOUNS:
        return None
    words: list[Piece] = [*phrases.phrase(noun, noun.find("acl", "conj"))]
    for node in head.find("obl"):
        if node.word.upos == "ADP" and not head.find("obj"):
            return [[Reading([node], words)]]
        if node.form in lexicon.RELATIVE_PRONOUNS and not head.find("obj", "xcomp"):
            return [[Reading([*node.find("case")], words)]]
    is_full = (
        head.find("xcomp", "ccomp", "cop", "aux:pass")
        or "whose" in subject.forms("nmod")
        or head.forms("obj") - lexicon.RELATIVE_PRONOUNS
    )
    is_setting = head.forms("advmod", "mark") & lexicon.WH_WORDS or noun.form in lexicon.SETTINGS
    return None if is_full or is_setting else [[Reading([], words)]]


def _implied(
    head: Node, leader: Node, before: list[Piece], voices: Voices
) -> tuple[str, list[Piece]]:
    """Who a chat message without a subject is about, and how its relation opens."""
    nobody: tuple[str, list[Piece]] = ("", [])
    verb = next(iter(leader.find("aux", "cop")), leader)
    opening = leader.sentence[leader.first.index : verb.index]
    if not voices.speaker or leader.find("mark") or leader.role not in ("root", "parataxis"):
        return nobody
    # A noun or pronoun before the verb is a subject that the parser missed.
    if any(node.word.upos in ("NOUN", "PRON") and node.role != "vocative" for node in opening):
        return nobody
    objects = leader.forms("obj")
    if leader.form in ("take", "have") and objects & lexicon.SET_PHRASES:
        return nobody
    is_bare = verb.word.xpos == "VB" or verb.form in ("do", "dont", "let", "lets")
    must = leader.form in ("have", "got") and leader.find("xcomp")
    if is_bare and not (leader.form in lexicon.STATES or must):
        if leader.form in lexicon.COURTESIES or not head.find(
            "obj", "iobj", "obl", "xcomp", "cop", "ccomp"
        ):
            return nobody
        request: list[Piece] = ["is asked not to" if _is_negated(before) else "is asked to"]
        called = [node.word.text for node in leader.find("vocative") if node.word.upos == "PROPN"]
        return next(iter(called), voices.addressee), [*request, *head.find("cop")]
    is_remark = leader.find("cop") and not (
        leader.find("case") or leader.form in lexicon.WHEREABOUTS
    )
    is_courtesy = verb is leader and leader.form in lexicon.COURTESIES
    if verb.word.xpos == "VBZ" or leader.form in lexicon.IMPERSONAL or is_remark or is_courtesy:
        return nobody
    return voices.speaker, ["is", *before] if verb.word.xpos == "VBG" else before


def _apposition(node: Node) -> Iterator[Fact]:
    """ "Ann, my sister" and "my sister Ann" both say who Ann is."""
    noun = node.parent
    if noun is None or {noun.word.upos, node.word.upos} != {"PROPN", "NOUN"}:
        return
    name, description = (noun, node) if noun.word.upos == "PROPN" else (node, noun)
    is_definite = description.forms("det") & {"a", "an", "the"} or description.find("nmod")
    if is_definite and node.first.neighbour(-1) != "(" and not node.find("conj"):
        words = phrases.phrase(description, [node, *description.find("conj")])
        yield Fact([*phrases.phrase(name, [node, *name.find("conj")])], ["is"], [*words])
