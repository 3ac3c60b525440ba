"""How much to tell of the facts that answer: one, everyone who did the deed, or a second that may hold the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from knowledge.index import Entry
from knowledge.matching.match import Match
from knowledge.questions.records import Question
from workers.dialogue import reasons
from workers.dialogue.quoting import breaks_off
from workers.dialogue.turns import Draft, Turn
from workers.dialogue.wording import MAX_CHARS

_IN_ANY_CLAUSE = ("which", "what", "manner", "why", "where", "how", "when")  # Gaps whose filler is not pinned down.
_WORTH_ADDING = 0.025  # The chance from which a second clause is told.
_RIVAL = 0.17  # And from which room is made for it.
_ROOMS = range(MAX_CHARS, 60, -10)  # Characters for each of two sentences.
_POINTING_BACK = re.compile("^.{0,8}(?:そ[のれこん]|これ|この(?!日|試合)|同じく|同[選投氏監球]|続く|次いで)")
_COUNT = re.compile(r"(\d{1,4})(号|\D{1,3}目)")
_RETOLD = 0.5  # How often another clause that answers only says the same, as another outlet does.


def tell(turn: Turn, question: Question, matches: Sequence[Match], weighed: Sequence[Match]) -> tuple[Draft, float]:
    """The first of `matches` in words, and the chance that they answer. `weighed` are all the clauses that might."""
    best = matches[0]
    of_event = [match for match in matches if match.entry == best.entry or _is_one_event(match.entry, best.entry)]
    text, told = _several(turn, question, of_event) or _likeliest(turn, question, best, weighed)
    sentences = _sentences(told) | {(best.entry.key, 0)}  # A headline only says its story again.
    chance = sum(m.chance * (1 if (m.entry.key, m.clause.sentence) in sentences else _RETOLD) for m in weighed)
    stage = reasons.EXACT if best.is_exact else reasons.PARTIAL if best.is_answer else reasons.WORDS
    return Draft(text, told, stage.with_values(chance=chance), [match.entry for match in of_event]), chance


def _sentences(told: Sequence[Match]) -> set[tuple[str, int]]:
    return {(match.entry.key, match.entry.account.facts[i].sentence) for match in told for i in match.facts}


def _is_one_event(one: Entry, other: Entry) -> bool:
    return one.day == other.day and not set(one.account.events).isdisjoint(other.account.events)


def _several(turn: Turn, question: Question, matches: Sequence[Match]) -> tuple[str, list[Match]] | None:
    """All who did the deed, or two things that a player did in a game."""
    best = matches[0]
    if everyone := _everyone(turn, question, matches):
        text = turn.wording.facts(everyone)
        if len(everyone) > 2 or len(text) > MAX_CHARS:
            deed = turn.search.vocabulary.word_for(min(question.concepts))
            text = turn.wording.roll_call(everyone, deed, names_game=not question.teams)
        return text, everyone
    if question.names and question.gap in ("", "how", "what", "amount") and best.entry.account.is_play:
        as_good = [m for m in matches[1:] if m.coverage >= best.coverage and m.is_active and m.is_in_body]
        as_good = [match for match in as_good if question.gap != "amount" or _counts_on(match, best)]
        if len(told := turn.with_second([best, *as_good])) > 1:
            return turn.wording.facts(told), told
    return None


def _counts_on(later: Match, match: Match) -> bool:
    """Whether a running total has gone up by one in the same game: 20号 after 19号."""
    following = {(str(int(number) + 1), unit) for number, unit in _COUNT.findall(match.clause.text)}
    is_later = later.entry == match.entry and later.fact > match.fact and later.clause.day == match.clause.day
    return is_later and not following.isdisjoint(_COUNT.findall(later.clause.text))


def _everyone(turn: Turn, question: Question, matches: Sequence[Match]) -> list[Match]:
    """誰がホームランを打った has as many answers as there were home runs; 誰が先発した has one."""
    vocabulary, best = turn.search.vocabulary, matches[0]
    deeds = [term for term in question.concepts if vocabulary.is_a(term, "=play")]
    is_open = question.gap_stance == "did" and question.cues.isdisjoint(("first", "last"))
    if not is_open or len(deeds) != 1 or vocabulary.concepts[deeds[0]].gap:
        return []
    people: dict[str, Match] = {}
    for match in matches:
        if match.person and match.entry == best.entry and match.is_in_body and match.coverage >= best.coverage - 0.08:
            people.setdefault(match.person.full_name, match)
    found = sorted(people.values(), key=lambda match: match.fact)
    return found if len({match.fact for match in found}) > 1 else []


def _likeliest(turn: Turn, question: Question, best: Match, weighed: Sequence[Match]) -> tuple[str, list[Match]]:
    """The best clause, and the next best of its story too if that has a fair chance and the two fit."""
    best = _with_its_subject(question, best) if question.gap == "who" and not best.person else best
    in_full = not best.is_answer or question.gap in _IN_ANY_CLAUSE or "several" in question.cues
    alone = turn.wording.facts([best], in_full=in_full)
    others = [m for m in weighed if m.entry == best.entry and m.is_in_body and not _is_said(m, alone)]
    least = max([_WORTH_ADDING, *(other.chance / 3 for other in others)])  # A poor third would be mere padding.
    likely = [other for other in others if other.chance >= least]
    rivals = [other for other in likely if other.chance >= _RIVAL]
    tellings = chain(_whole(turn, best, likely), _at_a_pinch(turn, best, rivals))
    return next(((text, told) for text, told in tellings if len(text) <= MAX_CHARS), (alone, [best]))


def _whole(turn: Turn, best: Match, others: Sequence[Match]) -> Iterator[tuple[str, list[Match]]]:
    for told in filter(_reads_on, _with_another(best, others)):
        yield from ((turn.wording.facts(told, in_full=in_full), told) for in_full in (True, False))


def _at_a_pinch(turn: Turn, best: Match, rivals: Sequence[Match]) -> Iterator[tuple[str, list[Match]]]:
    """A sentence that may well be the answer is worth cutting both down for, or a word that it stood elsewhere."""
    for told in _with_another(best, rivals):
        texts = (turn.wording.facts(told, room, apart=not _reads_on(told)) for room in _ROOMS)
        yield from ((text, told) for text in texts if not breaks_off(text, best.entry.account))


def _with_its_subject(question: Question, match: Match) -> Match:
    """The 誰 of a sentence that names nobody is whom it goes on about: その後、42勝を挙げた。"""
    account, asked = match.entry.account, {name.surname for name in question.names}
    subjects = [account.people[part.person] for part in match.clause.parts]
    is_alone = len(subjects) == 1 and match.clause.parts[0].is_subject and subjects[0].surname not in asked
    return replace(match, person=subjects[0], is_who=True) if is_alone else match


def _is_said(match: Match, text: str) -> bool:
    """A clause is told in its own words, but for its ending."""
    words = match.clause.text
    return words[: max(5, len(words) - 6)][-12:] in text


def _with_another(best: Match, others: Sequence[Match]) -> Iterator[list[Match]]:
    for other in others:
        if _sentences([other]) <= _sentences([best]):
            yield [replace(best, facts=tuple(sorted({*best.facts, *other.facts})))]
        elif len(_sentences([best, other])) == 2:
            yield sorted((best, other), key=lambda match: match.fact)


def _reads_on(told: Sequence[Match]) -> bool:
    return len(told) == 1 or told[1].clause.sentence == told[0].clause.sentence + 1 or _stands_alone(told[1])


def _stands_alone(match: Match) -> bool:
    """After any sentence but its own forerunner, one with no subject, or with それ, would be about the wrong thing."""
    facts, sentence = match.entry.account.facts, match.clause.sentence
    said = "".join(fact.text for fact in facts[: match.fact + 1] if fact.sentence == sentence).partition("「")[0]
    return (bool(match.clause.unsaid) or "は" in said or "が" in said) and not _POINTING_BACK.search(said)
