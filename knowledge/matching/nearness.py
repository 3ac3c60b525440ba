"""Where a story has a question's need, and how much that counts for a fact some way off."""

import re
from collections.abc import Iterable, Sequence

from knowledge.questions.records import Need
from knowledge.reading.records import Account, Fact

HERE, PASSAGE, SENTENCE, LEAD, ELSEWHERE = 1.0, 0.92, 0.8, 0.55, 0.4
BEFORE = 0.7  # The sentence before. What a report has named stays in mind, and fades with each sentence after.
_FADING = 0.06
_KANJI_WORD = re.compile("[一-龥]{2,4}")


def holders_of(need: Need, terms: Iterable[str], account: Account) -> list[int]:
    """The facts with one of the terms. A word cut differently is found in the text, as is 駒苫 in 駒大苫小牧."""
    holders = account.facts_with(terms)
    if need.terms[0][0] == "=" or not need.literal:
        return holders
    word, texts = need.literal[0], [fact.text for fact in account.facts]
    found = sorted({*holders, *(index for index, text in enumerate(texts) if word in text)})
    if found or not _KANJI_WORD.fullmatch(word):
        return found
    spread = re.compile(("[一-龥]{0,3}" if need.kind == "name" else "[ぁ-ん]?").join(word))
    return [index for index, text in enumerate(texts) if spread.search(text)]


def nearest(facts: Sequence[Fact], index: int, holders: Iterable[int]) -> tuple[float, int]:
    """The most that any of the holders counts for a fact, and which holder that is."""
    fact, best, source = facts[index], 0.0, index
    for holder in holders:
        other = facts[holder]
        back = fact.sentence - other.sentence
        if holder == index:
            return HERE, index
        if back == 0:
            cover = PASSAGE if other.passage == fact.passage else SENTENCE
        else:
            faded = BEFORE - _FADING * (back - 1) if back > 0 and other.sentence else 0.0
            cover = max(faded, LEAD if other.sentence <= 1 else ELSEWHERE)
        if cover > best or (cover == best and holder < index):
            best, source = cover, holder
    return best, source
