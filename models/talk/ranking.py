"""Which of the generator's candidates may be said, and how well each fits."""

import re
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import islice

from models.talk import house, persona
from models.talk.composing import Option, Reading
from models.talk.generator import Candidate
from models.talk.lexicon import holds, words
from models.talk.text import Word, hear
from models.tokens import tokenise
from models.vectors.table import VectorTable

LEAST_FIT = -0.1
_LEAST_STRANGE_FIT = 0.7  # The corpus is of polite lines in mid-chat, and the network errs more on others.
_WORTH = 0.85  # As a closing, of a candidate that just fits.
_NO_TROUBLE, _SURE_TROUBLE = 0.3, 0.4  # Between these chances, the mood is too unclear for a remark.
_KEPT = 3
_REMARK = re.compile("[^。!?]+(?<!か)[。!]")  # One sentence, and no question.
_LEAST_KINSHIP = 0.3  # Cosine between a noun that a reply brings in and the nearest word of the line.


def is_allowed(candidate: Candidate, reading: Reading, names: Set[str]) -> bool:
    if not _REMARK.fullmatch(candidate.text) or len(set(candidate.echoed)) < len(candidate.echoed):
        return False
    nouns = list(reading.line.nouns.values())
    is_safe, is_sorry = _manner(candidate.text)
    trouble = house.chance("troubled", reading.acts)
    suits_mood = trouble > _SURE_TROUBLE if is_sorry else trouble < _NO_TROUBLE
    return is_safe and suits_mood and not persona.states_fact(candidate.text, nouns, names)


@lru_cache(maxsize=4096)
def _manner(sentence: str) -> tuple[bool, bool]:
    """Whether a sentence keeps the persona rules, and whether it sympathises."""
    tokens = tokenise(sentence)
    is_rude = persona.is_taboo(tokens) or holds(tokens, "unfit_words") or holds(tokens, "second_persons")
    return persona.is_listening(tokens) and not is_rude, holds(tokens, "sorry_words")


def adds_something(candidate: Candidate, prompt: Sequence[Word], table: VectorTable) -> bool:
    """Whether a reply says more than the line did, without bringing in a noun that has nothing to do with it."""
    if any(phrase in candidate.text for phrase in words("presuming_phrases")):
        return False  # In the corpus these answer things that a single line seldom shows.
    heard = {word.key for word in prompt} | {"そう", "為る", "居る", "有る", "成る程"}
    new = [w for w in hear(candidate.text) if w.key not in heard and w.pos not in ("助詞", "助動詞", "補助記号")]
    nouns = [word.vector(table) for word in new if word.tokens]
    if candidate.text[:-1].endswith(("んですね", "のですね")) or len({w.key for w in new if w.tokens}) < len(nouns):
        return False
    return bool(new) and all(any(noun @ word.vector(table) >= _LEAST_KINSHIP for word in prompt) for noun in nouns)


def fit(candidate: Candidate) -> float:
    """High for a reply that the decoder finds fluent and the scorer finds called for by this line, not by any line."""
    per_word = (0.4 * candidate.likelihood + 0.6 * candidate.relevance) / (len(candidate.ids) + 1)
    return per_word + 0.1 * candidate.relevance


def best_closings(
    candidates: Sequence[Candidate], reading: Reading, is_usable: Callable[[Candidate], bool]
) -> list[Option]:
    """The usable candidates that fit best. The checks are slow, so they come last."""
    least = LEAST_FIT if reading.line.is_polite and reading.turn.previous else _LEAST_STRANGE_FIT
    fitting = sorted((candidate for candidate in candidates if fit(candidate) >= least), key=fit, reverse=True)
    return [Option(_WORTH + (fit(c) - least) / 2, c.text) for c in islice(filter(is_usable, fitting), _KEPT)]
