"""Finding the games that an article reports, from a scoreline, a sentence or a bare headline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec.structs import replace

from knowledge.language.marks import Mark, Marker
from knowledge.language.numbers import SCORE
from knowledge.reading.clauses import Clause, Mention
from knowledge.reading.records import Fact, Game, Person
from knowledge.reading.scores import final_score, outcome_of, runs_of, sides_of

_OF_THE_OPPONENT = ("を", "に", "戦", "と")
_NO_OTHER_SUBJECT = ("チーム", "試合", "戦", "日", "この日")
_OWN_UNIT = re.compile("(?<![一-龥ァ-ヶーA-Zの])(?:打線|[一-龥]{2}陣)[はが]")  # With no team or 相手 before it.
_UNFINISHED = re.compile(r"\d回(?:表|裏|終了)|途中経過|試合中")
_NOT_A_RESULT = re.compile(
    r"中|へ|なるか|すれば|れば|てば|なら|たら|たい|の[^、。]|[をに]?(?:目指|狙|かけ|懸け|導けず|誓|願|期待|王手|お預け|消え|権利|逃)"
)
_BEATEN = re.compile(r"([一-龥ァ-ヶー・A-Z]{2,})[をに]\d+\S?[-―対]\d+で$")
_DEEDS = {"=winning_deed": "=win", "=losing_deed": "=lose"}
_VERSUS = ("対", "×")
_QUALIFIER = re.compile("の[ァ-ヶA-Z]")  # オーストラリアのアデレード is no team called オーストラリア.
_GROUND = re.compile(r"\d日[・、◇,]([^\d()◇、・」\s]{2,16})|\(([^\d()・、]{2,12})\)$")


def teams_of(clauses: Sequence[Clause], marker: Marker) -> tuple[str, ...]:
    """The teams that the headline and lead name, the main one first. The team of 中日戦 is only the opponent."""
    counts: Counter[str] = Counter()
    for clause in (clause for clause in clauses if clause.number <= 2):
        for mention in clause.teams:
            is_aside = clause.sentence.text.endswith("(", 0, mention.entity.start)  # 松坂大輔投手(西武)
            if (team := marker.team_id(mention.entity)) and not is_aside:
                is_minor = _is_opponent(mention, clause) or clause.is_dateline
                counts[team] += 1 if is_minor else 6 if clause.is_headline else 3
    return tuple(team for team, _ in counts.most_common())


def setting_of(clauses: Sequence[Clause], marker: Marker) -> str:
    """The word, if any, which shows that the article's games are not the first teams': 2軍, 高校野球."""
    for clause in (clause for clause in clauses if clause.number <= 1):
        for mark in clause.marks:
            is_a_move = clause.sentence.text.startswith(marker.vocabulary.cues["sent_down"], mark.end)
            if ("=reserves" in mark.terms and not is_a_move) or (
                "=elsewhere" in mark.terms and (clause.is_headline or clause.sentence.text.startswith("は", mark.end))
            ):
                return clause.sentence.text[mark.start : mark.end]
    return ""


def find_games(clauses: Sequence[Clause], teams: tuple[str, ...], marker: Marker) -> tuple[Game, ...]:
    """Scorelines are trusted first, then sentences with a score, then the headline and lead.

    A later sentence with no score is too often about some other game, so at most it fills a gap in one of those.
    """
    told = [(game, clause) for clause in clauses for game in _told_games(clause, clauses, teams, marker)]
    claims = [*_scorelines(clauses, marker), *(game for game, _ in told if game.score and game.teams)]
    claims += [game for game, clause in told if not game.score and game.teams and clause.number <= 1]
    games: list[Game] = []
    for claim in claims + [
        game for game, clause in told if game not in claims and (clause.number <= 2 or not game.teams)
    ]:
        same = [i for i, game in enumerate(games) if _may_be_one(game, claim, is_only=len(games) == 1)]
        if same:
            games[same[0]] = _completed(games[same[0]], claim)
        elif claim in claims:
            games.append(claim)
    if len(games) == 2 and all(game.is_draw and len(game.teams) == 1 for game in games):
        games = [replace(games[0], loser=games[1].winner)]
    if len(games) == 1:
        return (replace(_with_opponent(games[0], clauses, marker), ground=_ground(clauses)),)
    return tuple(games)


def games_by_deed(
    clauses: Sequence[Clause], facts: Sequence[Fact], people: Sequence[Person], marker: Marker
) -> tuple[Game, ...]:
    """The game that a headline tells only through a player: whoever has the win or the walk-off hit has won."""
    for clause, fact in zip(clauses, facts, strict=True):
        is_doubtful = any(_NOT_A_RESULT.match(clause.sentence.text, mark.end) for mark in clause.marks)
        if not clause.is_headline or fact.is_planned or is_doubtful or not fact.day:
            continue
        for part in (part for part in fact.parts if people[part.person].team):
            team = people[part.person].team
            if "=losing_deed" in part.did or (part.is_subject and "=walk_off" in part.underwent):
                return (_with_opponent(Game(fact.day, "", team), clauses, marker),)
            if "=winning_deed" in part.did - part.underwent:
                return (_with_opponent(Game(fact.day, team, ""), clauses, marker),)
    return ()


def _scorelines(clauses: Sequence[Clause], marker: Marker) -> Iterator[Game]:
    for clause in clauses:
        for score in SCORE.finditer(clause.text):
            first, second = sides_of(clause.text, score, marker.pack)
            if first and second and first != second and clause.day and not _UNFINISHED.search(clause.text):
                yield _by_score(clause.day, first, second, runs_of(score))


def _by_score(day: date, team: str, other: str, runs: tuple[int, int]) -> Game:
    winner, loser = (team, other) if runs[0] >= runs[1] else (other, team)
    return Game(day, winner, loser, (max(runs), min(runs)), is_draw=runs[0] == runs[1])


def _told_games(clause: Clause, clauses: Sequence[Clause], teams: tuple[str, ...], marker: Marker) -> Iterator[Game]:
    """A game with no team is a score that belongs to whichever game the article is about."""
    score = final_score(clause, marker)
    outcomes = [(mark, outcome) for mark in clause.marks if (outcome := outcome_of(mark))] or _deeds_of_a_team(clause)
    if not (score or outcomes) or clause.day is None or clause.is_planned or "場合" in clause.sentence.text:
        return
    runs = runs_of(score) if score else None
    so_far = [other for other in clauses if other.sentence is clause.sentence and other.start <= clause.start]
    mentions = [(mention, _is_opponent(mention, other)) for other in so_far for mention in other.teams]
    own = next((team for team in teams[:1] if _is_ever_own(team, clauses, marker)), "")
    opponents = [mention for mention, is_opponent in mentions if is_opponent]
    if runs and not outcomes and clause.is_headline and len(teams) == 2 and opponents:
        yield _by_score(clause.day, teams[0], teams[1], runs)  # 広島に4-3 puts the subject's runs first.
    if runs and not outcomes and "=winning_deed" in clause.concepts:
        yield Game(clause.day, "", "", (max(runs), min(runs)))
    for mark, outcome in outcomes:
        if (
            (runs[0] == runs[1]) != (outcome == "=draw")
            if runs
            else _NOT_A_RESULT.match(clause.sentence.text, mark.end)
        ):
            continue
        subject = _subject(clause, mark, [mention for mention, is_opponent in mentions if not is_opponent])
        team = marker.team_id(subject.entity) if subject else _implied_team(so_far, own, marker, scored=bool(runs))
        is_mutual = outcome == "=draw" or (subject is not None and subject.link == "の")  # ロッテ、西武の連勝止める
        rivals = [mention for mention, _ in mentions] if is_mutual else opponents
        other = _opponent(clause, mark, rivals, team, marker) if team else ""
        if team or (runs and not subject):
            winner, loser = (other, team) if outcome == "=lose" else (team, other)
            yield Game(clause.day, winner, loser, (max(runs), min(runs)) if runs else None, outcome == "=draw")


def _deeds_of_a_team(clause: Clause) -> list[tuple[Mark, str]]:
    """A headline may say of a team what is usually said of a player: 広島、痛恨の黒星."""
    if not clause.is_headline or clause.people or clause.suffering or not any(map(clause.is_subject, clause.teams)):
        return []
    marks = (mark for mark in clause.marks if not mark.negated and "=shutout" not in mark.concepts)
    return [(mark, outcome) for mark in marks for deed, outcome in _DEEDS.items() if deed in mark.concepts]


def _opponent(clause: Clause, mark: Mark, opponents: list[Mention], team: str, marker: Marker) -> str:
    """A team of the pack by its id, or another by its name: 三星を5-3で下した."""
    for mention in reversed(opponents):
        is_tied = mention.link in ("戦", "と") or mention.entity.start >= clause.start
        if is_tied and mention.entity.end <= mark.start and marker.team_id(mention.entity) != team:
            return marker.team_id(mention.entity) or mention.entity.text
    beaten = _BEATEN.search(clause.sentence.text, clause.start, mark.start)
    return (
        beaten[1]
        if beaten
        and not marker.pack.named(beaten[1])
        and not any(m.start <= beaten.end(1) - 1 < m.end for m in clause.marks)
        else ""
    )


def _is_ever_own(team: str, clauses: Sequence[Clause], marker: Marker) -> bool:
    """Whether the article names the team as anything but somebody's opponent."""
    named = ((mention, clause) for clause in clauses for mention in clause.teams)
    return any(marker.team_id(m.entity) == team and not _is_opponent(m, clause) for m, clause in named)


def _is_opponent(mention: Mention, clause: Clause) -> bool:
    """A headline drops the を of 中日を下す."""
    terms = {term for mark in clause.marks if mark.start == mention.entity.end for term in mark.terms}
    is_beaten = "?beats" in terms or ("=sweep" in terms and mention is not clause.teams[0])  # 中日5-0で巨人3タテ
    return is_beaten or mention.link in _OF_THE_OPPONENT


def _subject(clause: Clause, mark: Mark, mentions: list[Mention]) -> Mention | None:
    """Whose outcome it is: 阪神が勝った, 阪神の勝利, 中日を下した阪神, or a headline's 阪神、快勝."""
    for mention in mentions:
        if clause.sentence.text[mark.end : mention.entity.start] in ("た", "した"):
            return mention
    before = [mention for mention in mentions if mention.entity.end <= mark.start]
    if before and before[-1].link == "の" and before[-1].end == mark.start:
        return before[-1]
    return next((mention for mention in reversed(before) if clause.is_subject(mention)), None)


def _implied_team(so_far: Sequence[Clause], team: str, marker: Marker, *, scored: bool) -> str:
    """A result with no subject is the main team's, unless its sentence has a subject that is no part of the team."""
    clause = so_far[-1]
    if any(map(clause.is_subject, clause.people)) or not (scored or clause.is_headline):
        return ""
    people = (mention for other in so_far for mention in other.people)
    own = {m.end for m in people if any(player.team == team for player in marker.players(m.entity))}
    own |= {unit.end() for unit in _OWN_UNIT.finditer(clause.sentence.text)}
    words = [word for other in (so_far[-1:] if clause.is_headline else so_far) for word in other.words]
    marked = (
        word for word, particle in pairwise(words) if particle.surface in ("は", "が") and particle.end not in own
    )
    subjects = (word for word in marked if word.pos not in ("助詞", "助動詞"))
    return team if all(word.surface.endswith(_NO_OTHER_SUBJECT) for word in subjects) else ""


def _may_be_one(game: Game, claim: Game, *, is_only: bool) -> bool:
    return game.day == claim.day and (bool({*game.teams} & {*claim.teams}) or (is_only and not claim.teams))


def _completed(game: Game, claim: Game) -> Game:
    pairs = ((game.winner, claim.winner), (game.loser, claim.loser))
    if game.is_draw != claim.is_draw or any(old and new and old != new for old, new in pairs):
        return game
    winner, loser = (old or new for old, new in pairs)
    return game if winner == loser else replace(game, winner=winner, loser=loser, score=game.score or claim.score)


def _with_opponent(game: Game, clauses: Sequence[Clause], marker: Marker) -> Game:
    """In a report of one game, the opponent is the only other team that is seen to play."""
    playing = {
        marker.team_id(mention.entity)
        for clause in clauses
        for mention in clause.teams
        if clause.day == game.day and not clause.is_planned
        if _is_paired(mention, clause) or (game.score and _makes_a_play(mention, clause))
    }
    others = playing - {"", *game.teams}
    if len(game.teams) == 2 or len(others) != 1:
        return game
    other = others.pop()
    return replace(game, winner=game.winner or other, loser=game.loser or other)


def _is_paired(mention: Mention, clause: Clause) -> bool:
    """Whether the opening names the team as one side of a game: 中日戦, 巨人×DeNA, 西武を迎え."""
    text, entity = clause.sentence.text, mention.entity
    is_versus = text.startswith((*_VERSUS, "を迎え"), entity.end) or text.endswith(_VERSUS, 0, entity.start)
    is_linked = mention.link in ("戦", "と") and not _QUALIFIER.match(text, entity.end)
    return clause.number <= 3 and (is_versus or is_linked or (clause.is_headline and mention.link == "に"))


def _makes_a_play(mention: Mention, clause: Clause) -> bool:
    return "=play" in clause.concepts and (mention.link in ("は", "が", "も", "の", "・", "") or clause.is_headline)


def _ground(clauses: Sequence[Clause]) -> str:
    for clause in clauses:
        if (
            clause.is_dateline
            and (clause.number <= 2 or clause is clauses[-1])
            and (found := _GROUND.search(clause.text.strip("。")))
        ):
            return found[1] or found[2]
    return ""
