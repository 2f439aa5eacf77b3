"""The closed word classes that the rules rely on. The parser gives no lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def third_person(verb: str) -> str:
    """The form that goes with "she"."""
    irregular = dict(am="is", are="is", r="is", were="was", have="has", do="does", go="goes")
    if verb in irregular:
        return irregular[verb]
    if verb.endswith(("s", "sh", "ch", "x", "z")):
        return verb + "es"
    return verb[:-1] + "ies" if verb[-1] == "y" and verb[-2:-1] not in "aeiou" else verb + "s"


def _verbs(regular: str, others: str = "") -> frozenset[str]:
    forms = set(others.split())
    for verb in regular.split():
        stem = verb.removesuffix("e")
        forms |= {verb, third_person(verb), stem + "ed", stem + "ing"}
    return frozenset(forms)


NOT = _words("not n't nt")
# Chat leaves out apostrophes, and the tokenizer may then keep the word whole.
FUSED_NOT = _words(
    "dont doesnt didnt cant cannot wont wouldnt couldnt shouldnt isnt arent wasnt werent havent "
    "hasnt hadnt aint"
)
NEGATORS = NOT | FUSED_NOT | _words("never neither nor hardly barely scarcely rarely seldom")
NEGATIVE_WORDS = _words("no none nobody noone nothing nowhere neither few")
HEDGES = _words(
    "maybe perhaps probably prolly possibly hopefully apparently allegedly supposedly reportedly "
    "almost nearly formerly"
)
NEGATIVE_VERBS = _verbs("fail refuse decline avoid", "forget forgets forgot unable stop stopped")
WANTS = _verbs("want need look search seek prefer hope wish", "sought")
POSSIBILITY = _words("can ca could may might")
UNINFLECTED = (
    FUSED_NOT
    | POSSIBILITY
    | _words("be got ai will must should wanna gonna gotta quit put read cut hit set let hurt shut")
)

WH_WORDS = _words("who whom whose what which where when why how")
RELATIVE_PRONOUNS = _words("who whom which that")
INDEFINITES = _words(
    "someone somebody something anyone anybody anything everyone everybody everything nobody "
    "nothing one ones those all thing things people way"
)
QUANTIFIERS = _words("no any every each")
FIRST_PERSON = _words("i we")
SINGULAR_SPEAKERS = _words("i you u ya")
PERSONAL_PRONOUNS = SINGULAR_SPEAKERS | _words(
    "me myself yourself he him she her it we us they them"
)
POSSESSIVES = _words("my mine your yours ur his hers its our ours their theirs")

CONDITIONS = _words("if unless whether")
CONDITION_VERBS = _words("provided providing assuming supposing")
TIME_LINKS = _words("when whenever everytime once until till til before after")

# What these verbs and adjectives introduce is put forward as true.
OPINIONS = _verbs(
    "think guess believe suppose reckon bet feel mean promise swear", "thinkin afraid sure"
)
REPORTS = _verbs(
    """say tell report announce state note add explain write confirm admit reveal show find learn
    discover notice know realize realise remember forget see hear understand acknowledge conclude
    mention indicate estimate recall turn""",
    "said told wrote admitted shown found learnt knew forgot saw heard understood glad sorry happy",
)
# Without a subject, these speak of the speaker, though they look like commands.
STATES = _words("need want wanna wan love like hate hope miss wish know think feel agree guess")
# And these speak of whatever was said before.
IMPERSONAL = _verbs("sound look seem depend suit happen cost work", "took been") - {"working"}
COURTESIES = _words(
    "thank thanks see cya talk speak excuse pardon bless congrats enjoy worry mind guess imagine "
    "suppose assume "
    "believe trust fuck damn screw hang hold shut"
)
SET_PHRASES = _words(
    "care fun luck day morning evening night weekend time trip"
)  # after "take" or "have"
RECIPROCALS = _verbs(
    "marry divorce date meet merge agree share differ combine split argue", "married met"
)
MIXTURES = _words(
    "mix mixture combination blend pair group couple total merger union series corner junction"
)

# Adverbs that complete a verb, as in "come back", and those that say when.
DIRECTIONS = _words("back home away out over up down off in along around together there here")
TIMES = _words("today tomorrow tonight yesterday later soon ago late early earlier")
PERIODS = _words(
    """minute hour day week weekend month year morning afternoon evening night monday tuesday
    wednesday thursday friday saturday sunday"""
)
MONTHS = _words(
    "january february march april may june july august september october november december"
)
DAY_HALVES = _words("am pm a.m p.m a.m. p.m. o'clock")
SETTINGS = PERIODS | _words("time moment way reason place")  # "the day I left": no object
WHEREABOUTS = _words("there here home back late ready busy")  # "will be there"
FILLERS = _words(
    """also too just still then so however therefore thus really actually already even only anyway
    though now again yet well either instead indeed definitely totally ever please pls plz"""
)
ASIDES = _words("addition result contrast hand way")  # where they open the sentence
IDIOMS = _words(
    "for_example for_instance for_sure at_least after_all in_fact in_turn in_general "
    "in_particular of_course"
)
LIGHT_OBJECTS = _words("place part care advantage")  # "took place" says nothing by itself
PRO_VERBS = _words("be have has had do does did")
# A phrase with one of these may belong to the noun or to the verb, and reads alike either way.
LOOSE_PREPOSITIONS = _words(
    "in at on from for with during near after before since until by under including as"
)
# A phrase with one of these, straight after the verb, is part of what the verb means.
CLOSE_PREPOSITIONS = _words("to as with for into about of")

CONTRACTIONS = {
    "n't": "not", "nt": "not", "'ll": "will", "ll": "will", "'m": "am", "m": "am", "'re": "are",
    "re": "are", "'ve": "have", "ve": "have", "ca": "can", "wo": "will", "sha": "shall",
}  # fmt: skip
