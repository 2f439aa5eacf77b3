"""A fact's words as text, with names in place of pronouns."""

from collections.abc import Sequence
from itertools import pairwise

from topicloom.summarization.openie import lexicon
from topicloom.summarization.openie.clauses import Fact
from topicloom.summarization.openie.tree import Node, Piece
from topicloom.summarization.structures import Chain, Triple, Word

Place = tuple[int, int, int]  # a turn, and a start and an end in it


class Wording:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self._names: dict[Place, str] = {
            (mention.turn, mention.start, mention.end): chain.name
            for chain in chains
            if not _is_pronoun_form(chain.name)
            for mention in chain.mentions
        }

    def triple(self, turn: int, fact: Fact) -> Triple:
        implied = isinstance(fact.subject[0], str) and len(fact.subject) == 1
        return Triple(
            turn, *(self._text(turn, part, implied, part is fact.relation) for part in fact)
        )

    def _name(self, turn: int, word: Word) -> str | None:
        name = self._names.get((turn, word.start, word.end))
        if name is None or not _is_pronoun(word):
            return None
        owns = word.text.lower() in lexicon.POSSESSIVES or word.deprel == "nmod:poss"
        is_plural = name.endswith("s") and name.split()[-1].islower()
        return name + ("'" if is_plural else "'s") if owns else name

    def _agreeing(self, turn: int, verb: Node, implied: bool) -> str | None:
        """ "I need" becomes "Ann needs"."""
        head = verb.parent if verb.role in ("aux", "cop") and verb.parent else verb
        if not verb.is_verb or verb is not next(iter(head.find("aux", "cop")), head):
            return None
        if subject := head.leader.subject:
            name = self._name(turn, subject.word)
            is_one = subject.form in lexicon.SINGULAR_SPEAKERS and not subject.find("conj")
            if not (name and is_one) or " and " in name:
                return None
        elif not implied or head.leader.role not in ("root", "parataxis"):
            return None
        form = _uncontracted(verb) or verb.form
        is_present = verb.word.xpos in ("VBP", "VB") and form.isalpha()
        is_fixed = verb.neighbour(1) in ("na", "ta") or form in lexicon.UNINFLECTED
        is_governed = head.find("mark") and not head.subject
        is_governed = is_governed or (
            verb is head and head.leader is not head and head.leader.find("aux")
        )
        if (is_present and not (is_fixed or is_governed)) or form in ("am", "are", "were"):
            return lexicon.third_person(form)
        return None

    def _text(self, turn: int, pieces: Sequence[Piece], implied: bool, is_relation: bool) -> str:
        parts = []
        was_changed = False
        implied = implied and is_relation and isinstance(pieces[0], Node)
        for before, piece in pairwise(["", *pieces]):
            if isinstance(piece, str):
                text, touches, was_changed = piece, piece == "'s", True
            else:
                changed = self._name(turn, piece.word) or self._agreeing(turn, piece, implied)
                changed = changed or _uncontracted(piece)
                touches = isinstance(before, Node) and before.word.end == piece.word.start
                is_word = piece.form[0].isalnum() or (changed and piece.form[0] == "'")
                touches = touches and not ((changed or was_changed) and is_word)
                text = changed or (_uncapitalised(piece) if is_relation else piece.word.text)
                was_changed = bool(changed)
            parts.append(text if touches else " " + text)
        return " ".join("".join(parts).split())


def _is_pronoun_form(text: str) -> bool:
    return text.lower() in lexicon.PERSONAL_PRONOUNS | lexicon.POSSESSIVES


def _is_pronoun(word: Word) -> bool:
    is_name = word.text in ("US", "IT") and word.upos != "PRON"
    return _is_pronoun_form(word.text) and not is_name


def _uncontracted(node: Node) -> str | None:
    """ "'ll" means nothing once it has left its subject."""
    sentence = node.sentence
    if node.form in ("ca", "wo", "sha"):
        is_contracted = node.neighbour(1) in lexicon.NOT
        is_contracted = is_contracted and sentence[node.index + 1].word.start == node.word.end
        return lexicon.CONTRACTIONS[node.form] if is_contracted else None
    if node.index == 0 or sentence[node.index - 1].word.end != node.word.start:
        return None
    if node.form in lexicon.NOT:
        return "not"
    if not node.is_verb:
        return None
    is_perfect = node.word.deprel == "aux" and node.parent and node.parent.word.xpos != "VBG"
    if node.form in ("'s", "s"):
        return "has" if is_perfect else "is"
    if node.form in ("'d", "d"):
        return "would" if node.word.xpos == "MD" else "had"
    return lexicon.CONTRACTIONS.get(node.form)


def _uncapitalised(node: Node) -> str:
    """A verb or preposition that opened its sentence now stands after the subject."""
    has_moved = node.role in ("case", "mark", "advmod") or node.is_verb
    is_first = all(other.word.upos in ("PUNCT", "INTJ") for other in node.sentence[: node.index])
    return node.form if has_moved and is_first and node.word.text.istitle() else node.word.text
