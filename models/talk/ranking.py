"""Which candidates may be said, how well each fits, and which is best."""

from collections.abc import Sequence, Set
from enum import Enum
from functools import lru_cache

from models.talk import persona
from models.talk.examples import Stance
from models.talk.generator import Candidate
from models.talk.lexicon import holds, is_listed, words
from models.talk.text import Word, hear
from models.tokens import Token, tokenise
from models.vectors.table import VectorTable

LEAST_FIT = 0.0
LEAST_SUPPORT = 0.68  # Of a house reply; see grounds.py.
_NEUTRAL_SHARE = 0.6
_AILMENT_KINSHIP = 0.55
_LEAST_KINSHIP = 0.3  # Cosine between a noun that a reply brings in and the nearest word of the line.


class Mood(Enum):
    TROUBLED = "troubled"
    GLAD = "glad"
    PLAIN = "plain"


def mood_of(tokens: Sequence[Token]) -> Mood:
    """The last word of feeling decides, as in 疲れたけど楽しかった. A negated glad word tells of trouble."""
    for at in reversed(range(len(tokens))):
        is_negated = any(token.lemma in ("ない", "無い", "ず", "へん") for token in tokens[at + 1 : at + 3])
        if is_listed(tokens[at], "glad_words"):
            return Mood.TROUBLED if is_negated else Mood.GLAD
        if is_listed(tokens[at], "trouble_words") and not is_negated:
            return Mood.TROUBLED
    return Mood.PLAIN


def names_ailment(line: Sequence[Word], table: VectorTable) -> bool:
    """No list has every illness, but the blend puts each near its hypernyms."""
    kinds = [table.word(kind) for kind in words("ailment_words")]
    nouns = [word.vector(table) for word in line if word.tokens]
    return any(noun @ kind > _AILMENT_KINSHIP for noun in nouns for kind in kinds)


def is_allowed(candidate: Candidate, nouns: Sequence[Word], mood: Mood, names: Set[str]) -> bool:
    parts = persona.sentences(candidate.text)
    if not parts or candidate.text[-1] not in "。!?" or _stutters(candidate, parts):
        return False
    return (
        all(_may_say(part, mood) for part in parts)
        and all(persona.may_echo(word.tokens) for word in candidate.echoed)
        and not any(persona.states_fact(part, nouns, names) for part in parts)
    )


@lru_cache(maxsize=4096)
def _may_say(sentence: str, mood: Mood) -> bool:
    tokens = tokenise(sentence)
    is_wish = "といいですね" in sentence or "ください" in sentence or sentence.endswith("?")
    if mood is Mood.TROUBLED and holds(tokens, "cheerful_words") and not is_wish:
        return False
    if mood is Mood.GLAD and holds(tokens, "sorry_words"):
        return False
    is_rude = persona.is_taboo(tokens) or holds(tokens, "unfit_words") or holds(tokens, "second_persons")
    return persona.is_listening(tokens) and not is_rude


def _stutters(candidate: Candidate, parts: Sequence[str]) -> bool:
    repeats = len({part[:4] for part in parts}) < len(parts)
    return repeats or any(part.count(word.text) > 1 for part in parts for word in candidate.echoed)


def adds_something(candidate: Candidate, prompt: Sequence[Word], table: VectorTable) -> bool:
    """Whether a reply says more than the line did, without bringing in a noun that has nothing to do with it."""
    if any(phrase in candidate.text for phrase in words("presuming_phrases")):
        return False  # In the corpus these answer things that a single line seldom shows.
    heard = {word.key for word in prompt} | {"そう", "為る", "居る", "有る", "成る程"}
    new = [
        word
        for word in hear(candidate.text)
        if word.key not in heard and word.pos not in ("助詞", "助動詞", "補助記号")
    ]
    nouns = [word.vector(table) for word in new if word.tokens]
    presumes = (
        candidate.echoed
        and candidate.text[:-1].endswith(("んですね", "のですね", "ください"))
        and any(word.pos == "動詞" for word in new)
    )
    if presumes or len({word.key for word in new if word.tokens}) < len(nouns):
        return False
    return bool(new) and all(any(noun @ word.vector(table) >= _LEAST_KINSHIP for word in prompt) for noun in nouns)


def fit(candidate: Candidate, neutral: float) -> float:
    """Per word: the reply's log-likelihood after this line, less most of that after a line that says nothing.

    It is high for a reply that is both fluent and called for by the line, and low for one that could follow anything.
    """
    return (candidate.likelihood - _NEUTRAL_SHARE * neutral) / (len(candidate.ids) + 1)


def best_of_house(candidates: Sequence[tuple[Candidate, float]]) -> Candidate | None:
    """Take each candidate with its support. The less the line looks like a house line, the more support it needs."""
    top = max((candidate.likelihood for candidate, _ in candidates), default=0)
    likely = [pair for pair in candidates if pair[0].likelihood > top - 1.5]
    supported = [pair for pair in likely if pair[1] >= LEAST_SUPPORT - 0.04 * min(pair[0].stance_likelihood + 2, 0)]
    return max(supported, key=lambda pair: pair[1] + 0.1 * pair[0].likelihood + _naming(pair[0]), default=(None,))[0]


def best_of_corpus(candidates: Sequence[tuple[Candidate, float]], mood: Mood, least_fit: float) -> Candidate | None:
    """Take each candidate with its neutral log-likelihood."""
    fits = [(candidate, fit(candidate, neutral) + _agreement(candidate, mood)) for candidate, neutral in candidates]
    fitting = [pair for pair in fits if pair[1] >= least_fit]
    return max(
        fitting, key=lambda pair: pair[1] + 0.05 * pair[0].stance_likelihood + _naming(pair[0]), default=(None,)
    )[0]


def _agreement(candidate: Candidate, mood: Mood) -> float:
    """それは大変でしたね follows many lines, so it scores low, but it is right when the line tells of trouble."""
    if mood is Mood.PLAIN or candidate.stance is not Stance.REMARK:
        return 0.0
    return 0.22 * holds(tokenise(candidate.text), "sorry_words" if mood is Mood.TROUBLED else "cheerful_words")


def _naming(candidate: Candidate) -> float:
    return 0.05 * bool(candidate.echoed)
