"""From an article's sentences to its account."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from knowledge.language.marks import Marker
from knowledge.language.numbers import SCORE
from knowledge.reading.cast import Cast
from knowledge.reading.clauses import cut
from knowledge.reading.dating import article_day, date_clauses
from knowledge.reading.events import event_keys
from knowledge.reading.games import find_games, games_by_deed, setting_of, teams_of
from knowledge.reading.narration import Narrator
from knowledge.reading.records import Account
from knowledge.reading.terms import terms_of
from models.parsing.records import Sentence

MAX_CLAUSES = 300  # About 10,000 characters. Later clauses of a longer article are not searched.
_PLAY_SHARE = 0.4  # A game report has a play in at least this share of its clauses.


def read_account(title: Sequence[Sentence], body: Sequence[Sentence], published: datetime, marker: Marker) -> Account:
    clauses = cut(title, body[:MAX_CLAUSES], marker)[:MAX_CLAUSES]
    plays = sum(not clause.concepts.isdisjoint(("=play", "=outcome")) for clause in clauses)
    is_play = plays >= _PLAY_SHARE * len(clauses) > 0 or any(c.is_dateline and SCORE.search(c.text) for c in clauses)
    day = article_day(clauses, published, marker.vocabulary, is_play=is_play)
    date_clauses(clauses, day, marker.vocabulary)

    teams, setting = teams_of(clauses, marker), setting_of(clauses, marker)
    games = () if setting else find_games(clauses, teams, marker)
    if len(games) == 1 and {*teams[:1]} <= {*games[0].teams}:
        teams = tuple(sorted(games[0].teams, key=lambda team: team not in teams[:1]))

    cast = Cast(clauses, teams, marker)
    facts = tuple(Narrator(clauses, cast, marker, teams, is_play=is_play).facts(day))
    headlined = (cast.people[part.person] for fact in facts[:2] for part in fact.parts)
    teams = teams or tuple(dict.fromkeys(person.team for person in headlined if person.team))
    known = {team for game in games for team in game.teams}
    games += tuple(
        game
        for game in games_by_deed(clauses, facts, cast.people, marker)
        if not setting and len(known) < 2 and known.isdisjoint(game.teams)
    )

    account = Account(
        day,
        facts,
        terms_of(clauses, facts, cast.people, marker),
        tuple(cast.people),
        () if setting and is_play else teams,
        games,
        is_play or bool(games),
        setting,
    )
    return replace(account, events=event_keys(account, marker.vocabulary))
