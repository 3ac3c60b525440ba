"""What ranks the facts that meet the same needs: exact frames and words, importance, and how much they tell."""

from knowledge.language.letters import letter_pairs
from knowledge.questions.records import Question
from knowledge.reading.records import Account, Fact, Part

_OPEN_GAPS = ("", "how", "what", "manner")
_OUTCOMES = {"=outcome", "=win", "=lose", "=draw", "=score"}


def matched_patterns(question: Question, account: Account, index: int) -> list[int]:
    """Which of the question's P-A patterns the fact has, by their place in order of importance."""
    return [rank for rank, pattern in enumerate(question.patterns) if account.has(index, pattern)]


def merit(question: Question, account: Account, index: int, person: int | None, *, about_play: bool) -> float:
    part = None if person is None else account.facts[index].part_of(person)
    of_person = _merit_of_part(question, account, index, part) if part else 0.0
    of_place = _prominence(question, account, index, part, about_play)
    of_time = _timeliness(question, account, account.facts[index], about_play)
    return _likeness(question, account, index) + of_person + of_place + of_time


def _likeness(question: Question, account: Account, index: int) -> float:
    literal = [term for need in question.needs if need.terms[0][0] == "=" for term in need.literal]
    unit = question.text.rpartition("何")[2][:1]  # 20号 answers 何号 better than 3本塁打 does.
    subjects = [f"?subject:{need.terms[0]}" for need in question.needs if need.kind == "name"]
    return (
        sum(0.08 / (1 + rank) for rank in matched_patterns(question, account, index))
        + 0.08 * sum(account.has(index, term) for term in literal) / max(1, len(literal))
        + 0.06 * _shared_letters(question, account.facts[index].text)
        + 0.05 * any(account.has(index, term) for term in question.counts[:1])
        + 0.06 * any(account.has(index, term) for term in subjects)
        + 0.15 * (len(question.counts) == 1 and account.has(index, f"?unit:{unit}"))
    )


def _shared_letters(question: Question, text: str) -> float:
    """The share of the question's pairs of letters that a text has. It rewards whole compounds."""
    pairs = letter_pairs(question.text)
    return sum(pair in text for pair in pairs) / max(1, len(pairs))


def _merit_of_part(question: Question, account: Account, index: int, part: Part) -> float:
    is_open = question.gap in _OPEN_GAPS and account.is_play
    value = 0.05 * part.is_subject + (0.04 if is_open else 0.005) * _richness(account, index, part.person)
    if question.gap == "who":
        value += 0.1 * any(not part.did.isdisjoint(need.terms) for need in question.firm_needs)
        value += 0.2 * bool(question.point and account.has(index, question.point.terms[0]))
        value += 0.15 * (
            part.is_subject and "=news" in part.did | part.underwent and account.facts[index].sentence == 1
        )
        value += 0.1 * (question.gap_stance == "underwent" and bool(part.underwent))
    return value


def _richness(account: Account, index: int, person: int) -> int:
    """How many of the person's figures and plays the whole passage has, up to a point."""
    parts = [account.facts[other].part_of(person) for other in account.passage(index)]
    terms = {term for part in parts if part for term in part.did | part.underwent}
    figures = sum(term[0] == "#" and term not in ("#inning", "#order") for term in terms)
    return min(5, figures + len(terms & {"=play", "=scoring", "=decisive"}))


def _prominence(question: Question, account: Account, index: int, part: Part | None, about_play: bool) -> float:
    """A report puts its news in its lead, and a headline answers only for want of a sentence."""
    fact = account.facts[index]
    value = 0.03 * min(fact.importance, 1.0) - 0.1 * fact.is_headline - 0.03 * index / len(account.facts)
    is_open = question.gap in _OPEN_GAPS and not about_play
    is_lead = fact.sentence == 1 and not about_play and (not part or not account.games or part.is_subject)
    value += (0.25 if all(need.kind == "soft" for need in question.needs) else 0.1) * is_lead + 0.1 * (
        is_open and account.has(index, "=news")
    )
    if not _OUTCOMES.isdisjoint(question.concepts) or (is_open and not part and not question.concepts):
        value += 0.08 * account.has(index, "=outcome") + 0.12 * account.has(index, "=score")
    direction = ("last" in question.cues) - ("first" in question.cues) if question.gap == "who" else 0
    return value + 0.3 * direction * index / len(account.facts)


def _timeliness(question: Question, account: Account, fact: Fact, about_play: bool) -> float:
    """Background and plans answer only for want of better, unless they are what is asked about."""
    is_past, is_coming = "past" in question.cues, fact.day is not None and fact.day > account.day
    if question.gap == "when":
        return 0.4 * (is_coming and not is_past)
    if question.day or "upcoming" in question.cues:
        return 0.0
    if fact.day is None or fact.day < account.day:
        is_of_now = about_play or question.gap in _OPEN_GAPS or question.counts or "latest" in question.cues
        return -0.12 if is_of_now or (question.gap == "who" and not is_past) else -0.03
    return -fact.is_planned * (0.2 if is_past or question.counts else 0.06)
