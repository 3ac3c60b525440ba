"""Which candidates may be said, how well each fits, and which is best."""

from collections.abc import Sequence, Set
from enum import Enum
from functools import lru_cache

from models.talk import persona
from models.talk.generator import Candidate
from models.talk.lexicon import holds, is_listed
from models.talk.text import Word
from models.tokens import Token, tokenise

LEAST_FIT = 0.0


class Mood(Enum):
    TROUBLED = "troubled"
    GLAD = "glad"
    PLAIN = "plain"


def mood_of(tokens: Sequence[Token]) -> Mood:
    """The last word of feeling decides, as in 疲れたけど楽しかった. A negated one decides nothing."""
    for at in reversed(range(len(tokens))):
        if not any(token.lemma in ("ない", "無い", "ず") for token in tokens[at + 1 : at + 3]):
            if is_listed(tokens[at], "trouble_words"):
                return Mood.TROUBLED
            if is_listed(tokens[at], "glad_words"):
                return Mood.GLAD
    return Mood.PLAIN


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
    return persona.is_listening(tokens) and not persona.is_taboo(tokens) and not holds(tokens, "unfit_words")


def _stutters(candidate: Candidate, parts: Sequence[str]) -> bool:
    repeats = len({part[:4] for part in parts}) < len(parts)
    return repeats or any(part.count(word.text) > 1 for part in parts for word in candidate.echoed)


def fit(candidate: Candidate, neutral: float) -> float:
    """Per word, how much likelier the reply is after this line than after any line, less a share of its doubt."""
    return (candidate.likelihood - 0.6 * neutral) / (len(candidate.ids) + 1)


def merit(candidate: Candidate, neutral: float) -> float:
    return fit(candidate, neutral) + 0.05 * candidate.stance_likelihood + 0.1 * bool(candidate.echoed)


def best(scored: Sequence[tuple[Candidate, float]]) -> Candidate | None:
    fitting = [pair for pair in scored if fit(*pair) >= LEAST_FIT]
    return max(fitting, key=lambda pair: merit(*pair))[0] if fitting else None
