"""What a clause says of its subject: relations with their objects, one detail at a time."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from topicloom.summarization.openie import lexicon, mood, phrases
from topicloom.summarization.openie.tree import Node, Piece, in_order

_MOST_STEMS = 6  # lists within lists would multiply


class Reading(NamedTuple):
    relation: list[Piece]
    object: list[Piece]


# The readings of one complement: a list for each conjunct, with the barest reading first.
Complement = list[list[Reading]]


def auxiliaries(head: Node) -> list[Node]:
    """What stands with the verb and changes its truth: tense, modals, negation and hedges."""
    hedges = [node for node in head.find("advmod") if node.form in lexicon.HEDGES]
    verbs = [node for node in head.find("aux", "cop") if not _is_outer(node, head)]
    if verbs and head.is_verb and head.find("cop"):  # "the plan is to leave"
        verbs += [node for node in head.find("mark") if node.index > verbs[0].index]
    return in_order([*verbs, *mood.negators(head), *hedges])


def readings(
    head: Node, before: Sequence[Piece], whole: bool, gap: Complement | None = None
) -> list[Reading]:
    """`before` opens the relation. `whole` asks for one reading that leaves no detail out.

    `gap` is the object that a relative clause takes from outside.
    """
    whole = whole or mood.is_negative(head)
    if not head.is_verb:
        alike = [head] if whole else phrases.conjuncts(head)
        return [found for node in alike for found in _described(node, head, list(before), whole)]
    particles = head.find("compound:prt")
    directions = list(filter(_is_direction, head.find("advmod")))
    core, details = _complements(head)
    if head.find("obj"):  # "drive Ann | home"
        core = _in_turn([*core, *directions[:1]])
    elif core or details or gap:
        particles += directions
    else:
        details = [node for node in _adverbs(head) if node.form not in lexicon.FILLERS][:1]
    late = [node for node in before if isinstance(node, Node) and node.index > head.index]
    stem = [*(node for node in before if node not in late), head, *late, *in_order(particles)]
    if (
        details
        and len(core) == 1
        and core[0].form in lexicon.LIGHT_OBJECTS
        and not core[0].children
    ):
        stem, core = stem + core, []
    found = [_complement(node, whole) for node in core]
    if gap:
        found.insert(len(head.find("iobj")), gap)
    return _combined(stem, found, details, whole)


def nominal(head: Node, whole: bool) -> Complement:
    if whole:
        return [[Reading([*phrases.prepositions(head)], [*phrases.phrase(head, restricted=True)])]]
    return [group for node in phrases.conjuncts(head) for group in _conjunct(node, head)]


def _conjunct(node: Node, first: Node) -> Complement:
    link: list[Piece] = [*(phrases.prepositions(node) or phrases.prepositions(first))]
    loose = phrases.loose_modifiers(node)
    more = [found for other in loose for group in nominal(other, False) for found in group]
    return [
        [Reading(link, [*words]), *(Reading([*link, *words, *a], b) for a, b in more)]
        for words in phrases.variants(node, loose)
    ]


def _described(node: Node, head: Node, copula: list[Piece], whole: bool) -> list[Reading]:
    """The readings of "is a nurse", "is at home" or "is afraid of dogs"."""
    core, details = _complements(node) if node is head else ([], _complements(head)[1])
    following = sorted(
        (other for other in core + details if other.index > node.index), key=lambda x: x.index
    )
    if node is head and node.word.upos == "ADJ" and following and not _is_time(following[0]):
        stem = [*copula, *phrases.phrase(node, phrases.conjuncts(node)[1:])]
        others = [other for other in details if other is not following[0]]
        return _combined(stem, [_complement(following[0], whole)], others, whole)
    itself = nominal(node, True) if whole else _conjunct(node, head)
    return _combined(copula, [itself], details, whole)


def _combined(
    stem: list[Piece], core: list[Complement], details: list[Node], whole: bool
) -> list[Reading]:
    """Each detail follows the whole core: "gave Ann a book | on Monday"."""
    extras = [_complement(node, whole) for node in details]
    if whole:
        core, extras = core + extras, []
    stems, found = [stem], []
    for complement in core:
        found = _joined(stems, complement)
        longer = (
            [*old, *group[0].relation, *group[0].object] for old in stems for group in complement
        )
        stems = list(islice(longer, _MOST_STEMS))
    for complement in extras:
        found += _joined(stems, complement)
    return found or [Reading(stem, [])]


def _joined(stems: list[list[Piece]], complement: Complement) -> list[Reading]:
    return [
        Reading([*stem, *link], words)
        for stem in stems
        for group in complement
        for link, words in group
    ]


def _complements(head: Node) -> tuple[list[Node], list[Node]]:
    """Those that the predicate needs, and those that each add a detail."""
    core = head.find("iobj", "obj", "xcomp") + head.find("ccomp")[-1:]
    if "there" in head.forms("expl") and head.subject:
        core.append(head.subject)
    details = [node for node in head.find("obl") if _is_detail(node, head)]
    details += [node for node in _adverbs(head) if node.form in lexicon.TIMES]
    details += filter(_is_dependent_action, head.find("advcl"))
    if (first := head.parent) and head.role == "conj" and head.is_verb and not (core or details):
        # "Washed and dried the cups": the tree gives the object to the first verb.
        core = [node for node in first.find("obj", "obl") if node.index > head.index]
    core = [node for node in core if not _is_relative(node)]
    details = sorted(details, key=lambda node: (node.index < head.index, node.index))
    if details and not core and _is_close(details[0], head):
        core, details = details[:1], details[1:]
    return _in_turn(core), [] if head.find("ccomp") else details


def _in_turn(core: list[Node]) -> list[Node]:
    return sorted(core, key=lambda node: (node.role in ("xcomp", "ccomp"), node.index))


def _complement(node: Node, whole: bool) -> Complement:
    if node.role == "ccomp":
        that = [mark for mark in node.find("mark") if mark.form == "that"]
        return [[Reading([*that], [*phrases.clause(node, that)])]]
    if not (node.role in ("xcomp", "advcl") and node.is_predicate):
        return nominal(node, whole)
    others = [other for other in node.find("conj") if other.is_verb and not other.subject]
    if any("or" in other.forms("cc") for other in others):
        return [[Reading([], [*phrases.clause(node)])]]
    return [_action(verb, node, whole) for verb in (node, *others)]


def _action(verb: Node, first: Node, whole: bool) -> list[Reading]:
    """A verb under another: "wants | to buy a car" is one relation, and nothing is bought."""
    marks = [word for mark in verb.find("mark") or first.find("mark") for word in mark.subtree()]
    before = in_order([*marks, *auxiliaries(verb)])
    return [
        found if found.object else Reading([], found.relation)
        for found in readings(verb, before, whole)
    ]


def _adverbs(head: Node) -> list[Node]:
    return [
        node
        for node in head.find("advmod")
        if (node.index > head.index or node.form in ("today", "tomorrow", "yesterday", "ago"))
        and node.form not in lexicon.NEGATORS | lexicon.HEDGES
    ]


def _is_direction(node: Node) -> bool:
    follows = node.parent is not None and node.index > node.parent.index
    return follows and node.form in lexicon.DIRECTIONS and not node.children


def _is_detail(node: Node, head: Node) -> bool:
    copula = head.find("cop")
    is_measure = copula and copula[-1].index < node.index < head.index  # "ten years old"
    is_aside = node.form in lexicon.ASIDES and not node.find("nmod") and node.index < head.index
    is_source = "according" in node.forms("case") or phrases.is_idiom(node)
    is_stranded = node.word.upos == "ADP" or (not node.find("case") and phrases.is_set_off(node))
    return not (is_measure or is_aside or is_source or is_stranded or _is_relative(node))


def _is_relative(node: Node) -> bool:
    verb = node.parent
    return (
        verb is not None
        and verb.word.deprel.endswith("relcl")
        and node.index < verb.index
        and node.form in lexicon.RELATIVE_PRONOUNS
    )


def _is_dependent_action(node: Node) -> bool:
    """ "To buy milk" and "by working late" have no subject or tense of their own."""
    marks = node.forms("mark")
    return node.is_predicate and bool(marks) and not (node.subject or mood.condition_marker(node))


def _is_close(node: Node, head: Node) -> bool:
    is_next = 0 < node.first.index - head.index <= 1 + len(head.find("compound:prt"))
    return is_next and bool(node.forms("case") & lexicon.CLOSE_PREPOSITIONS) and not _is_time(node)


def _is_time(node: Node) -> bool:
    is_bare = node.role in ("obl", "advmod") and not node.find("case")
    return is_bare or node.word.upos == "NUM" or node.form.removesuffix("s") in lexicon.PERIODS


def _is_outer(verb: Node, head: Node) -> bool:
    """The "is" of "the trouble is that he left"."""
    subject = head.subject
    return bool(head.find("nsubj:outer") and subject and verb.index < subject.index)
