"""The earlier phrases that each phrase may refer back to, and the features of these pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from topicloom.summarization.coreference.lexicon import CLASSES, lexicon
from topicloom.summarization.coreference.mentions import PRONOUNS, Phrase
from topicloom.summarization.coreference.participants import Party

# How many earlier phrases are tried. These caps make the cost linear in the dialogue's length.
_NEAR_PRONOUN, _NEAR_NOUN, _ALIKE = 40, 20, 8
_PHRASES_AT_ONCE = 2000
_SURE = 0.4  # of a name's gender

_KINDS = ["noun", "name", "number", "list", *dict.fromkeys(PRONOUNS.values())]
_ROLES = ["nsubj", "obj", "iobj", "nmod:poss", "obl", "nmod", "conj", "root", "appos"]
_ROLES += ["compound", "expl", "vocative"]
_DETERMINERS = {"the": 1, "this": 2, "these": 2, "that": 3, "those": 3, "a": 5, "an": 5}
_ANIMATE = {"he": 1, "she": 1, "i": 1, "you": 1, "we": 1, "it": -1, "this": -1}
_SAYING = {"said", "says", "say", "told", "added", "asked", "wrote", "stated", "explained"}
_MALE, _FEMALE, _PERSON = map(CLASSES.index, ("male", "female", "person"))


class Pairs(NamedTuple):
    """Sorted by anaphor."""

    anaphors: np.ndarray
    antecedents: np.ndarray
    features: np.ndarray


class _Wording(NamedTuple):
    head: str
    text: str  # without determiners
    core: frozenset[str]  # the head and the words of its name
    modifiers: frozenset[str]
    content: frozenset[str]
    initials: str
    possessor: str
    verb: str


def _stem(text: str) -> str:
    return text.lower().removesuffix("s") or text


def _wording(phrase: Phrase) -> _Wording:
    words = phrase.words[phrase.first : phrase.last + 1]
    children = [phrase.words[child] for child in phrase.children]
    kept = [w for w in words if w.upos not in ("DET", "PUNCT") and w.xpos != "POS"]
    content = [w for w in kept if w.upos in ("NOUN", "PROPN", "ADJ", "NUM", "VERB")]
    name = [w for w in phrase.name_words if w.upos == "PROPN" or w is phrase.word]
    capitals = "".join(w.text[0] for w in content if w.text[0].isupper())
    return _Wording(
        phrase.pronoun or _stem(phrase.word.text),
        phrase.pronoun or " ".join(w.text.lower() for w in kept),
        frozenset([phrase.pronoun] if phrase.pronoun else (_stem(w.text) for w in name)),
        frozenset(
            _stem(w.text)
            for w in children
            if w.deprel in ("amod", "compound", "nummod", "nmod", "flat")
        ),
        frozenset(_stem(w.text) for w in content),
        _stem(capitals) if len(capitals) > 1 else "",
        next(
            (PRONOUNS.get(w.text.lower(), w.text) for w in children if w.deprel == "nmod:poss"), ""
        ),
        _stem(phrase.words[phrase.word.head].text) if phrase.word.head >= 0 else "",
    )


def is_plural(phrase: Phrase) -> bool:
    if phrase.pronoun:
        return phrase.pronoun in ("we", "they", "these")
    return phrase.coordinated or phrase.word.xpos in ("NNS", "NNPS")


def _traits(phrase: Phrase) -> dict[str, float]:
    words, word = phrase.words, phrase.word
    below = {words[child].deprel: words[child].text.lower() for child in phrase.children}
    kind = {"PROPN": "name", "NUM": "number"}.get(word.upos, "noun")
    role = word.deprel if word.deprel in _ROLES else word.deprel.partition(":")[0]
    determiner = _DETERMINERS.get(below["det"], 7) if "det" in below else 6
    depth, above = 0, word.head
    while above >= 0:
        depth, above = depth + 1, words[above].head
    sisters = {
        other.deprel for other in words[phrase.head : phrase.head + 30] if other.head == word.head
    }
    return {
        "kind": _KINDS.index(phrase.pronoun or ("list" if phrase.coordinated else kind)),
        "role": _ROLES.index(role) if role in _ROLES else len(_ROLES),
        "determiner": 4 if "nmod:poss" in below else determiner,
        "plural": is_plural(phrase),
        "length": phrase.last - phrase.first,
        "after_head": phrase.last - phrase.head,
        "place": phrase.first,
        "sentence_length": len(words),
        "depth": depth,
        "quoted": phrase.quoted,
        "predicate": "cop" in below,
        "counted": "nummod" in below,
        "modified": ("amod" in below) + ("compound" in below),
        "preposition": "case" in below,
        "reflexive": word.text.lower().endswith(("self", "selves")),
        "capital": word.text[0].isupper() + word.text.isupper(),
        "says": word.head >= 0 and words[word.head].text.lower() in _SAYING,
        "of_verb": word.head >= 0 and words[word.head].upos == "VERB",
        "of_name": word.head >= 0 and words[word.head].upos == "PROPN",
        "clause_follows": bool(sisters & {"csubj", "ccomp", "xcomp"}),
    }


def _candidates(
    phrases: Sequence[Phrase], wordings: Sequence[_Wording], parties: Mapping[Phrase, Party]
) -> Iterator[list[int]]:
    """The nearest phrases, and the latest that share a word. The rules' I and you take no part."""
    earlier: list[int] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for number, (phrase, wording) in enumerate(zip(phrases, wordings, strict=True)):
        if phrase.pronoun and phrase in parties:
            yield []
            continue
        keys = (wording.core | {wording.initials}) - {""}
        found = set(earlier[-(_NEAR_PRONOUN if phrase.pronoun else _NEAR_NOUN) :])
        for key in keys:
            found.update(holders[key][-_ALIKE:])
            holders[key].append(number)
        yield sorted(found, reverse=True)
        earlier.append(number)


def _overlaps(later: _Wording, earlier: _Wording) -> tuple[float, ...]:
    shared = len(later.content & earlier.content)
    return (
        later.head == earlier.head,
        later.text == earlier.text,
        len(later.core & earlier.core),
        later.core <= earlier.core,
        earlier.core <= later.core,
        shared / (len(later.content) or 1),
        shared / (len(earlier.content) or 1),
        len(later.modifiers - earlier.content),
        len(earlier.modifiers - later.content),
        later.head in earlier.content,
        later.head == earlier.initials or earlier.head == later.initials,
        bool(later.possessor) * (1 if later.possessor == earlier.possessor else -1),
        later.verb == earlier.verb,
    )


def _rank(flags: np.ndarray, anaphors: np.ndarray) -> np.ndarray:
    """How many nearer candidates of the same anaphor have the flag."""
    before = np.cumsum(flags) - flags
    return before - before[np.searchsorted(anaphors, anaphors)]


def pair_batches(phrases: Sequence[Phrase], parties: Mapping[Phrase, Party]) -> Iterator[Pairs]:
    if not phrases:
        return
    wordings = [_wording(phrase) for phrase in phrases]
    rows = [_traits(phrase) for phrase in phrases]
    traits = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    heads = lexicon().vectors([phrase.word.text.lower() for phrase in phrases])
    classes = heads @ lexicon().to_classes
    for number, phrase in enumerate(phrases):
        if len(name := phrase.name_words) > 1 and phrase.word.upos == "PROPN":  # "Mrs Smith"
            first = lexicon().vectors([name[0].text.lower().rstrip(".")])[0] @ lexicon().to_classes
            classes[number, [_MALE, _FEMALE]] = first[[_MALE, _FEMALE]]
    gender = classes[:, _MALE] - classes[:, _FEMALE]
    seen: Counter[str] = Counter()
    repeats = []
    for wording in wordings:
        repeats.append(min(seen[wording.head], 10))
        seen[wording.head] += 1
    own = np.column_stack(
        [*traits.values(), classes[:, _PERSON:], gender, repeats, heads.any(axis=1)]
    )
    sentence, head, first, last, governor = np.array(
        [(p.sentence, p.head, p.first, p.last, p.word.head) for p in phrases]
    ).T
    speaker = np.unique([phrase.speaker for phrase in phrases], return_inverse=True)[1]
    personal = np.array([phrase.pronoun in ("i", "you", "we") for phrase in phrases])
    says = np.array([{"he": 1, "she": -1}.get(phrase.pronoun, 0) for phrase in phrases])
    animate = np.array([_ANIMATE.get(phrase.pronoun, 0) for phrase in phrases])
    person = np.where(animate, animate, 2 * classes[:, _PERSON] - 0.5)
    gender = np.where(says, says, gender)
    known = gender * [p.word.upos in ("PROPN", "PRON") for p in phrases]  # a nurse may be a he
    candidates = list(_candidates(phrases, wordings, parties))
    for start in range(0, len(phrases), _PHRASES_AT_ONCE):
        batch = enumerate(candidates[start : start + _PHRASES_AT_ONCE], start)
        pairs = [(later, earlier) for later, found in batch for earlier in found]
        a, b = np.array(pairs, int).reshape(-1, 2).T
        # He and she are one person each, and not of the other gender.
        possible = (says[a] == 0) | ((traits["plural"][b] == 0) & (says[a] * known[b] > -_SURE))
        a, b = a[possible], b[possible]
        if not len(a):
            continue
        overlaps = np.array(
            [_overlaps(wordings[i], wordings[j]) for i, j in zip(a, b, strict=True)], np.float32
        )
        together = sentence[a] == sentence[b]
        agree = traits["plural"][a] == traits["plural"][b]
        fits = agree & (person[a] * person[b] > 0) & (gender[a] * gender[b] > -0.1)
        between = [
            sentence[a] - sentence[b],
            a - b,
            np.where(together, first[a] - last[b], 200),
            together & (last[a] <= last[b]),
            together & (governor[a] == governor[b]),
            together * ((governor[a] == head[b]) + 2 * (governor[b] == head[a])),
            # Only for I, you and we: the training documents seldom change speaker, but chats do.
            (speaker[a] != speaker[b]) & personal[a],
            traits["role"][a] == traits["role"][b],
            traits["quoted"][a] == traits["quoted"][b],
            agree,
            fits,
            gender[a] * gender[b],
            person[a] * person[b],
            np.einsum("ij,ij->i", heads[a], heads[b]),
            np.einsum("ij,ij->i", classes[a, _PERSON:], classes[b, _PERSON:]),
            *(_rank(flags, a) for flags in (agree, fits, fits & (traits["role"][b] == 0))),
            *(_rank(overlaps[:, column] > 0, a) for column in range(3)),
        ]
        features = np.column_stack([own[a], own[b], overlaps, *between])
        yield Pairs(a, b, features.astype(np.float32))
