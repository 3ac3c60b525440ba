"""Finding the games that an article reports, from a scoreline, a sentence or a bare headline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from knowledge.domain.pack import Pack, Team
from knowledge.language.marks import Mark, Marker
from knowledge.language.numbers import SCORE
from knowledge.reading.clauses import SUBJECT_PARTICLES, Clause, Mention
from knowledge.reading.records import Game

_LONGEST_TEAM = 16
_MID_GAME = re.compile(
    r"の(?:同点|まま|延長|場面|[\d一二三四五六七八九十初]+回)|から|で迎|[とで]リード|とし|とされ|[にと]追"
)
_UNFINISHED = re.compile(r"\d回(?:表|裏|終了)|途中経過|試合中")
_NOT_A_RESULT = re.compile(
    r"中|へ|なるか|すれば|れば|てば|なら|たら|の[^、。]|[をに](?:目指|狙|かけ|懸け|導けず|誓|願|期待)"
)
_GROUND = re.compile(r"\d日[・、◇,]([^\d()◇、・」\s]{2,16})|\(([^\d()・、]{2,12})\)$")


def teams_of(clauses: Sequence[Clause], marker: Marker) -> tuple[str, ...]:
    """The teams that the headline and lead name, the main one first. The team of 中日戦 is only the opponent."""
    counts: Counter[str] = Counter()
    for clause in (clause for clause in clauses if clause.number <= 2):
        for mention in clause.named("team"):
            if team := marker.team_id(mention.entity):
                is_opponent = mention.link in ("戦", "を", "に", "と")
                counts[team] += 1 if is_opponent or clause.is_dateline else 6 if clause.is_headline else 3
    return tuple(team for team, _ in counts.most_common())


def find_games(clauses: Sequence[Clause], teams: tuple[str, ...], marker: Marker) -> tuple[Game, ...]:
    """Scorelines are trusted first, then sentences with a score. What agrees with them may fill their gaps."""
    if any("=reserves" in mark.terms for clause in clauses if clause.number <= 1 for mark in clause.marks):
        return ()
    told = [game for clause in clauses for game in _told_games(clause, clauses, teams, marker)]
    games: list[Game] = []
    for claim in [*_scorelines(clauses, marker), *sorted(told, key=lambda game: game.score is None)]:
        same = [i for i, game in enumerate(games) if game.day == claim.day and {*game.teams} & {*claim.teams}]
        if same:
            games[same[0]] = _completed(games[same[0]], claim)
        else:
            games.append(claim)
    if len(games) == 2 and all(game.is_draw and len(game.teams) == 1 for game in games):
        games = [replace(games[0], loser=games[1].winner)]
    if len(games) == 1:
        games = [_with_opponent(games[0], clauses, marker)]
    return tuple(replace(game, ground=_ground(clauses) if len(games) == 1 else "") for game in games)


def final_score(clause: Clause, marker: Marker) -> tuple[int, int] | None:
    """The score with which the clause says that a game ended."""
    text = clause.text
    scores = [score for score in SCORE.finditer(text) if not _MID_GAME.match(text, score.end())]
    if not scores:
        return None
    says_score = any("=score" in mark.terms and not clause.sentence.text[mark.start].isdigit() for mark in clause.marks)
    is_result = says_score or clause.is_dateline or any(_outcome(mark, marker) for mark in clause.marks)
    return _runs(scores[-1]) if is_result or all(_sides(text, scores[-1], marker.pack)) else None


def _runs(score: re.Match[str]) -> tuple[int, int]:
    return int(score[1]), int(score[2])


def _sides(text: str, score: re.Match[str], pack: Pack) -> tuple[str, str]:
    """The teams on either side of a score: 阪神3-2中日, or 神3-2中."""
    before, after = text[: score.start()].rstrip(), text[score.end() :].lstrip()
    lengths = range(_LONGEST_TEAM, 0, -1)
    first, second = (
        next((team.id for name in names for team in pack.named(name) if isinstance(team, Team)), "")
        for names in ([before[-n:] for n in lengths], [after[:n] for n in lengths])
    )
    initials = re.search(r"(?<!\w)[^\W\d]{1,2}$", before), re.match(r"[^\W\d]{1,2}(?!\w)", after)
    if all(initials) and not (first and second):
        first, second = (_by_initial(found[0], pack) if found else "" for found in initials)
    return first, second


def _by_initial(initial: str, pack: Pack) -> str:
    teams = [team for team in pack.teams if team.initial == initial]
    teams = teams or [team for team in pack.teams if team.name.startswith(initial)]
    return teams[0].id if len(teams) == 1 else ""


def _scorelines(clauses: Sequence[Clause], marker: Marker) -> Iterator[Game]:
    for clause in clauses:
        for score in SCORE.finditer(clause.text):
            (first, second), runs = _sides(clause.text, score, marker.pack), _runs(score)
            if first and second and first != second and clause.day and not _UNFINISHED.search(clause.text):
                winner, loser = (first, second) if runs[0] >= runs[1] else (second, first)
                yield Game(clause.day, winner, loser, (max(runs), min(runs)), is_draw=runs[0] == runs[1])


def _told_games(clause: Clause, clauses: Sequence[Clause], teams: tuple[str, ...], marker: Marker) -> Iterator[Game]:
    if clause.day is None or clause.is_planned:
        return
    runs = final_score(clause, marker)
    mentions = [
        m for c in clauses if c.sentence is clause.sentence and c.start <= clause.start for m in c.named("team")
    ]
    for mark in clause.marks:
        outcome = _outcome(mark, marker)
        if not outcome or (runs and (runs[0] == runs[1]) != (outcome == "=draw")):
            continue
        if not runs and (clause.number > 1 or _NOT_A_RESULT.match(clause.sentence.text, mark.end)):
            continue
        subject = _subject(clause, mark, mentions)
        team = marker.team_id(subject.entity) if subject else _implied_team(clause, teams, scored=bool(runs))
        others = [
            marker.team_id(m.entity)
            for m in mentions
            if m.link in ("を", "に", "戦", "と", "との") and m is not subject
        ]
        other = next((other for other in reversed(others) if other != team), "")
        if team:
            winner, loser = (other, team) if outcome == "=lose" else (team, other)
            yield Game(clause.day, winner, loser, (max(runs), min(runs)) if runs else None, outcome == "=draw")


def _outcome(mark: Mark, marker: Marker) -> str:
    concepts = {wider for term in mark.terms for wider in marker.vocabulary.lineage(term.replace("#", "="))}
    return "" if mark.negated else next((term for term in ("=draw", "=lose", "=win") if term in concepts), "")


def _subject(clause: Clause, mark: Mark, mentions: list[Mention]) -> Mention | None:
    """Whose outcome it is: 阪神が勝った, 阪神の勝利, 中日を下した阪神, or a headline's 阪神、快勝."""
    before = [m for m in mentions if m.entity.end <= mark.start]
    for mention in mentions:
        between = clause.sentence.text[mark.end : mention.entity.start]
        if mention.entity.start >= mark.end and between in ("た", "した"):
            return mention
    if before and before[-1].link == "の" and before[-1].end == mark.start:
        return before[-1]
    subjects = [m for m in before if m.link in SUBJECT_PARTICLES or (clause.is_headline and m.link in ("", "、"))]
    return subjects[-1] if subjects else None


def _implied_team(clause: Clause, teams: tuple[str, ...], *, scored: bool) -> str:
    """A result with no subject is the main team's, unless the clause has some other subject."""
    has_subject = any(word.surface == "が" and word.subpos == "格助詞" for word in clause.words)
    names_person = any(clause.is_subject(mention) for mention in clause.named("person"))
    return teams[0] if teams and not has_subject and not names_person and (scored or clause.is_headline) else ""


def _completed(game: Game, claim: Game) -> Game:
    pairs = ((game.winner, claim.winner), (game.loser, claim.loser))
    if game.is_draw != claim.is_draw or any(old and new and old != new for old, new in pairs):
        return game
    winner, loser = (old or new for old, new in pairs)
    return game if winner == loser else replace(game, winner=winner, loser=loser, score=game.score or claim.score)


def _with_opponent(game: Game, clauses: Sequence[Clause], marker: Marker) -> Game:
    """In a report of one game, the only other team of the day is the opponent."""
    others = {marker.team_id(m.entity) for c in clauses if c.day == game.day for m in c.named("team")} - {*game.teams}
    if len(game.teams) == 2 or len(others) != 1 or not game.score:
        return game
    other = others.pop()
    return replace(game, winner=game.winner or other, loser=game.loser or other)


def _ground(clauses: Sequence[Clause]) -> str:
    for clause in clauses:
        if clause.is_dateline and (found := _GROUND.search(clause.text.strip("。"))):
            return found[1] or found[2]
    return ""
