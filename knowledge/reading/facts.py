"""From an article's sentences to its account: one fact a clause, each with its subject, side, day and terms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import pairwise

from knowledge.language.endings import polite_ending
from knowledge.language.marks import NAMES, Mark, Marker
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import SUBJECT_PARTICLES, Clause, cut
from knowledge.reading.dating import article_day, date_clauses
from knowledge.reading.events import event_keys
from knowledge.reading.games import find_games, games_by_deed, setting_of, teams_of
from knowledge.reading.parts import Shares, concepts_of, suffering_points
from knowledge.reading.records import Account, Fact, Part
from knowledge.reading.scores import final_score
from models.parsing.records import Sentence

MAX_CLAUSES = 300  # About 10,000 characters. Later clauses of a longer article are not searched.
_NUMBER_AFTER = re.compile(r"(?:[はがをも:](?:[^\d、。]{1,6}の)?)?\.?\d+(?![\d日月回年死番点-])")  # 借金は今季最多の15
_QUOTATION = re.compile("」(?:と|など|。|$)")
_UNIT = re.compile(r"\d[万億千]?([^\d\W])")
_PROFILE_CAST = 5  # A report that opens with a team and names more people than this is about the game.
_PLAY_SHARE = 0.4  # A game report has a play in at least this share of its clauses.


def read_account(title: Sequence[Sentence], body: Sequence[Sentence], published: datetime, marker: Marker) -> Account:
    vocabulary = marker.vocabulary
    clauses = cut(title, body[:MAX_CLAUSES], marker)[:MAX_CLAUSES]
    teams = teams_of(clauses, marker)
    plays = sum(bool({"=play", "=outcome"} & concepts_of(clause.marks, vocabulary)) for clause in clauses)
    is_play = plays >= _PLAY_SHARE * len(clauses) > 0
    day = article_day(clauses, published, vocabulary, is_play=is_play)
    date_clauses(clauses, day, vocabulary)
    setting = setting_of(clauses)
    games = () if setting else find_games(clauses, teams, marker)
    if len(games) == 1:
        teams = tuple(sorted(games[0].teams, key=lambda team: team not in teams[:1]))
    cast = Cast(clauses, teams, marker)
    facts = tuple(_Narrator(cast, teams, _hero(clauses, cast), day, marker, is_play=is_play).facts(clauses))
    teams = teams or tuple(
        dict.fromkeys(p.team for f in facts[:2] for i in f.parts if (p := cast.people[i.person]).team)
    )
    games = games if games or setting else games_by_deed(clauses, facts, cast.people)
    teams = () if setting and is_play else teams
    terms = _terms(clauses, facts, cast, marker)
    account = Account(day, facts, terms, tuple(cast.people), teams, games, (), is_play or bool(games), setting)
    return event_keys(account, marker.vocabulary)


class _Narrator:
    """Follows a report from clause to clause, keeping in mind whom and which side it is speaking of."""

    def __init__(
        self, cast: Cast, teams: tuple[str, ...], hero: int | None, day: date, marker: Marker, *, is_play: bool
    ) -> None:
        self._cast, self._teams, self._marker = cast, teams, marker
        self._side = teams[0] if teams else ""
        self._subjects: list[int] = []
        self._team_subject = ""
        self._hero, self._day, self._is_play = hero, day, is_play
        self._passage = self._opening = 0  # The present passage, and the first of its sentence.
        self._is_sure = False  # Outside a game report, a subject from an earlier sentence is too unsure to say aloud.

    def facts(self, clauses: Sequence[Clause]) -> Iterator[Fact]:
        for index, clause in enumerate(clauses):
            opens = index == 0 or clauses[index - 1].number != clause.number or clauses[index - 1].is_dateline
            if (
                opens
                and index
                and (clauses[index - 1].is_headline or (self._is_play and self._passage > self._opening))
            ):
                self._subjects = []
            _add_hints(clause, self._marker)
            yield self._fact(clause, clauses[index + 1 : index + 4], opens=opens)

    def _fact(self, clause: Clause, rest: Sequence[Clause], *, opens: bool) -> Fact:
        shares = Shares(clause, self._cast, self._marker.vocabulary)
        teams = [mention for mention in clause.named("team") if clause.is_subject(mention)]
        has_subject = bool(shares.subjects or teams) or _has_group_subject(clause, self._marker)
        if has_subject:
            self._is_sure = True
            self._subjects = shares.subjects
            self._team_subject = teams[0].entity.text if teams and not shares.subjects else ""
        elif opens:
            self._is_sure = self._is_play
            self._subjects, self._team_subject = self._carried(clause, rest), ""
        elif clause.is_dateline or (self._is_play and (_has_other_subject(clause) or self._is_teams_result(clause))):
            self._subjects = []
        self._passage += opens or has_subject
        self._opening = self._passage if opens else self._opening
        parts = shares.parts(() if has_subject else self._subjects)
        self._follow_side(clause, parts, [self._marker.team_id(mention.entity) for mention in teams])
        unsaid = "と".join(self._cast.people[person].name for person in self._subjects) or self._team_subject
        importance = max((frame.importance for frame in clause.frames), default=0.0)
        return Fact(
            clause.text,
            clause.number,
            self._passage,
            parts,
            self._side,
            clause.day,
            round(importance, 2),
            self._ending(clause),
            "" if has_subject or not self._is_sure else unsaid,
            clause.is_headline or clause.is_dateline,
            clause.is_planned or (clause.day is not None and clause.day > self._day),
            clause.is_dated,
        )

    def _ending(self, clause: Clause) -> tuple[int, str] | None:
        completions = {} if suffering_points(clause) or clause.is_planned else self._marker.vocabulary.endings
        ending = polite_ending(clause.words, completions, is_past=not clause.is_planned)
        return (ending[0] - clause.start, ending[1]) if ending else None

    def _carried(self, clause: Clause, rest: Sequence[Clause]) -> list[int]:
        """The subject of a sentence that names none.

        A wrong one would put a deed on the wrong player, so each candidate (the analyser's, the last sentence's,
        the headline's) must fit what the sentence tells.
        """
        if clause.is_dateline or _has_other_subject(clause) or self._tells_of_others(clause):
            return []
        if self._is_play and any(c.is_subject(m) for c in rest if c.number == clause.number for m in c.named("person")):
            return []
        last = max(clause.frames, key=lambda frame: frame.at, default=None)
        carried = [a.entity for a in (last.arguments if last else ()) if a.carried and a.entity and a.case == "ガ"]
        analysed = [] if self._is_play else [self._cast.index(entity) for entity in carried]
        named = {self._cast.index(mention.entity) for mention in clause.named("person")}
        candidates = (*analysed, *self._subjects[:1], self._hero)
        return [p for p in candidates if p is not None and p not in named and self._fits(p, clause)][:1]

    def _is_teams_result(self, clause: Clause) -> bool:
        return "=outcome" in concepts_of(clause.marks, self._marker.vocabulary) and bool(self._subjects)

    def _tells_of_others(self, clause: Clause) -> bool:
        """周東の適時打で加点 is about the team, whoever was named before."""
        ends = [mention.end for mention in clause.named("person") if mention.link in ("の", "", "、")]
        marks = [mark for mark in clause.marks if any(end <= mark.start <= end + 6 for end in ends)]
        return "=play" in concepts_of(marks, self._marker.vocabulary) and not suffering_points(clause)

    def _fits(self, person: int, clause: Clause) -> bool:
        vocabulary = self._marker.vocabulary
        concepts = concepts_of(clause.marks, vocabulary)
        roles = {vocabulary.role(term) for term in concepts} - {""}
        own = self._cast.people[person].role
        if "=outcome" in concepts and "=play" not in concepts:
            return False
        if suffering_points(clause) and own:
            return [own] == vocabulary.roles[:1] or not self._is_play
        if self._is_play and self._hero not in (None, person):
            is_teammate = self._cast.people[person].team == self._cast.people[self._hero or 0].team
            return roles == {own} and person in self._subjects and is_teammate
        is_hero = person == self._hero
        return own in roles or (not roles and (is_hero or not self._is_play)) or (is_hero and not own)

    def _follow_side(self, clause: Clause, parts: Sequence[Part], teams: list[str]) -> None:
        """A person of no known team is on the side being spoken of, unless the clause sets them against it."""
        people = self._cast.people
        suffers = bool(suffering_points(clause))
        ours = [p for p in parts if p.is_subject or (not suffers and not p.underwent)]
        known = teams + [people[part.person].team for part in ours]
        self._side = next((team for team in known if team in self._teams), self._side)
        if len(self._teams) == 2 and not clause.is_headline and clause.day:
            other = self._teams[self._teams[0] == self._side]
            for part in (part for part in parts if "=play" in part.did | part.underwent):
                self._cast.learn(part.person, team=self._side if part in ours else other)


def _hero(clauses: Sequence[Clause], cast: Cast) -> int | None:
    """The one person whom an article is about: the subject of its headline, and ahead of everyone in its body."""
    named = [(clause, mention) for clause in clauses if clause.is_headline for mention in clause.named("person")]
    heroes = {cast.index(m.entity) for clause, m in named if clause.is_subject(m) or len(named) == 1}
    if len(heroes) != 1:
        return None
    hero = heroes.pop()
    body = [clause for clause in clauses if not clause.is_headline and not clause.is_dateline]
    subjects = [m.entity for clause in body[:4] for m in clause.mentions if clause.is_subject(m)]
    people = [cast.index(entity) for entity in subjects if entity.kind == "person"]
    is_about_game = bool(subjects) and subjects[0].kind == "team" and len(cast.people) > _PROFILE_CAST
    return hero if people[:1] in ([], [hero]) and not is_about_game else None


def _has_group_subject(clause: Clause, marker: Marker) -> bool:
    """Whether the subject is a group, or a name that is neither a known person nor a team."""
    groups = ("チーム", "球団", "高校", "氏", *marker.pack.words.get("group", ()))
    return any(
        word.surface.endswith(groups)
        or word.subpos == "固有名詞"
        or (word.entity and word.entity.kind in ("organisation", "title"))
        for word, particle in pairwise(clause.words)
        if particle.surface in SUBJECT_PARTICLES
        and not (word.entity and word.entity.kind == "place" and particle.surface != "が")
    )


def _has_other_subject(clause: Clause) -> bool:
    """Whether the clause is about someone, yet its subject is no name: 森浦に3勝目がついた."""
    words = clause.words
    marked = [index for index, word in enumerate(words) if word.surface == "が" and word.subpos == "格助詞"]
    is_main = bool(marked) and not any(word.form.startswith("連体") for word in words[marked[-1] : -2])
    return is_main and bool(clause.named("person"))


def _add_hints(clause: Clause, marker: Marker) -> None:
    for term, pattern, unless in marker.vocabulary.hints:
        if (found := pattern.search(clause.text)) and unless.isdisjoint(concepts_of(clause.marks, marker.vocabulary)):
            clause.marks.append(Mark(clause.start + found.start(), clause.start + found.end(), (term,)))
    concepts = marker.vocabulary.concepts
    for index, mark in enumerate(clause.marks):
        if _NUMBER_AFTER.match(clause.sentence.text, mark.end):
            counted = [
                f"#{term[1:]}"
                for term in mark.terms
                if term in concepts and (concepts[term].counts or concepts[term].gap == "amount")
            ]
            clause.marks[index] = mark._replace(terms=(*mark.terms, *counted))


def _terms(clauses: Sequence[Clause], facts: Sequence[Fact], cast: Cast, marker: Marker) -> dict[str, tuple[int, ...]]:
    holders = defaultdict(list)
    sentence, plain = None, list[Mark]()
    for index, (clause, fact) in enumerate(zip(clauses, facts, strict=True)):
        if clause.sentence is not sentence:
            sentence = clause.sentence
            plain = [*marker.words(sentence), *marker.values(sentence)]
        terms = concepts_of(clause.marks, marker.vocabulary) - {"=score"}
        terms.update(term for mark in plain if clause.start <= mark.start < clause.end for term in mark.terms)
        terms.update(term for frame in clause.frames for term in marker.pattern_terms(frame))
        terms.update(cast.people[part.person].surname for part in fact.parts)
        terms.update(_fillers(clause, marker))
        for term in sorted(terms):
            holders[term].append(index)
    return {term: tuple(indices) for term, indices in holders.items()}


def _fillers(clause: Clause, marker: Marker) -> Iterator[str]:
    """What the clause has that could fill a question's gap."""
    if final_score(clause, marker):
        yield from ("=score", "=outcome")
    if _QUOTATION.search(clause.text):
        yield from ("=quote", "?quote")
    if clause.entities("place"):
        yield "=place"
    yield from (f"?unit:{unit}" for unit in _UNIT.findall(clause.text))
    yield from (f"?subject:{marker.word_term(a)}" for a, b in pairwise(clause.words) if b.surface in ("は", "が"))
    for word in clause.words:
        kind = word.entity.kind if word.entity else "name" if word.subpos == "固有名詞" else ""
        if kind in (*NAMES, "name") and kind != "person":
            yield f"?name:{marker.team_id(word.entity) if word.entity and word.entity.ids else word.surface}"
        elif kind == "date":
            yield "?date"
