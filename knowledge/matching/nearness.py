"""How much a term counts for a fact when it stands in another fact of the story."""

from collections.abc import Iterable, Sequence

from knowledge.reading.records import Fact

HERE, PASSAGE, SENTENCE, LEAD, ELSEWHERE = 1.0, 0.92, 0.8, 0.55, 0.4
BEFORE = 0.7  # The sentence before. What a report has named stays in mind, and fades with each sentence after.
_FADING = 0.06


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
