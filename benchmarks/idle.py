"""Idle posts over a replay of the sample week, in twelve channels that each talk about one team."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from pathlib import Path

from knowledge.articles import JAPAN
from knowledge.domain.pack import Pack, Team, load_pack
from knowledge.feeds.sources import read_file
from knowledge.index import EVERY_STORY, NewsIndex
from knowledge.sample import SAMPLE_NEWS, SAMPLE_TIME
from knowledge.stories import Reader
from workers.dialogue.idle import FRESH_FOR
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Utterance

_DAILY_CAP = 6
# The sample's games, read from its box scores and not from the analysis that is being measured. Articles by number.
_GAMES = {
    "hawks lions": ((1,), (11, 12), (14,)),
    "marines eagles": ((2,), (10,)),
    "fighters buffaloes": ((3,), (8, 13), (15, 16)),
    "baystars carp": ((4,), (19,)),
    "swallows giants": ((5,), (9,)),
    "tigers dragons": ((6, 7), (17, 18)),
    "eagles fighters": ((20, 26), (28, 32), (35,)),
    "dragons giants": ((21,), (27,), (33,)),
    "hawks marines": ((22,), (29,), (36, 40)),
    "tigers carp": ((23,), (37, 39)),
    "swallows baystars": ((24,), (30, 31), (38,)),
    "buffaloes lions": ((25,), (34,)),
}
_GAME_OF = {f"sample-{n:03}": (teams, game) for teams, games in _GAMES.items() for game in games for n in game}


def main(data: Path = Path("../shared")) -> None:
    """No channel follows a team by its settings, so the topic model has only its talk to go on. `data` is unused."""
    pack = load_pack("npb")
    index, reader = NewsIndex(pack), Reader(pack)
    for article in read_file(SAMPLE_NEWS, SAMPLE_TIME).articles:
        index.add(reader.read(article, feed="sample", announce=True))
    dialogue = Dialogue(pack, index)
    print(f"{'':14}{'posts':>6}{'on team':>9}{'repeats':>9}{'games told':>12}")
    _report("Gaiya", {team.id: list(_ours(dialogue, pack, team)) for team in pack.teams})
    _report("newest first", {team.id: list(_newest_first(index)) for team in pack.teams})


def _days() -> Iterator[list[datetime]]:
    """Each day's chances to post: every half hour from 08:00 to midnight."""
    for back in range(5, -2, -1):
        morning = datetime.combine(SAMPLE_TIME.date() - timedelta(back), time(8), JAPAN)
        yield [morning + timedelta(minutes=30 * step) for step in range(32)]


def _talk(pack: Pack, team: Team, day: int) -> list[str]:
    """A day's talk: of the team by one of its names, of one of its players, and every third day of a rival."""
    players = [player for player in pack.players if player.team == team.id and player.active]
    rival = pack.teams[(pack.teams.index(team) + day + 1) % len(pack.teams)]
    lines = [f"{team.name}どうだった？", f"{players[7 * day].full_name}の調子は？", f"{team.aliases[0]}勝ってほしいな"]
    return [lines[0], *([f"{rival.name}勝った？"] if day % 3 == 2 else []), *lines[1:]]


def _ours(dialogue: Dialogue, pack: Pack, team: Team) -> Iterator[str]:
    history: list[Exchange] = []
    told: set[str] = set()
    for day, chances in enumerate(_days()):
        posts = 0
        for at in chances:
            for text in _talk(pack, team, day) if at.time() == time(18) else ():
                utterance = Utterance(str(len(history)), "fan", text, at)
                history.append(Exchange(utterance, dialogue.respond(utterance, history[-50:])))
            recent = [exchange for exchange in history[-50:] if at - exchange.utterance.at <= timedelta(1)]
            if history and posts < _DAILY_CAP and (post := dialogue.volunteer(recent, at=at, told=told)).text:
                history.append(Exchange(Utterance(str(len(history)), "", "", at), post))
                told.update(post.events)
                posts += 1
                yield post.sources[0].id


def _newest_first(index: NewsIndex) -> Iterator[str]:
    told: set[str] = set()
    for chances in _days():
        posts = 0
        for at in chances:
            fresh = index.scope(None, at).newest(EVERY_STORY, 40, since=at - FRESH_FOR)
            if posts < _DAILY_CAP and (article := next((entry.id for entry in fresh if entry.id not in told), None)):
                told.add(article)
                posts += 1
                yield article


def _report(name: str, posts: dict[str, list[str]]) -> None:
    games = [(team, _GAME_OF[article]) for team, articles in posts.items() for article in articles]
    own = [(team, game) for team, game in games if team in game[0].split()]
    played = 2 * len(set(_GAME_OF.values()))
    repeats, reached = len(games) - len(set(games)), len(set(own)) / played
    print(f"{name:14}{len(games):6}{len(own) / len(games):9.1%}{repeats:9}{reached:12.1%}")
