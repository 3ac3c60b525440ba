"""An article with what was read from it, in the compact form that is stored and indexed."""

import zlib
from datetime import date, datetime

import msgspec

from knowledge.articles import Article
from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Pack
from knowledge.language.days import calendar_day
from knowledge.language.marks import Marker
from knowledge.reading.accounts import read_account
from knowledge.reading.records import Account, Game

_EDITION = 1  # Of `search_terms`. Raise it with any change to them.
_decode = msgspec.msgpack.Decoder(Account).decode


class Story(msgspec.Struct, frozen=True, gc=False):
    """`announce` is False for a backlog, which answers questions but is never posted unasked.

    The account is kept packed: a worker holds every story, and opens only the few that a question leads to.
    `day`, `teams` and `games` repeat the account's, and `terms` are its search terms, separated by spaces.
    """

    article: Article
    feed: str
    announce: bool
    day: date = date.min
    teams: tuple[str, ...] = ()
    games: tuple[Game, ...] = ()
    terms: str = ""
    packed: bytes = b""
    edition: int = 0

    @property
    def search_terms(self) -> list[str]:
        """A story that was stored before the terms last changed has its own worked out afresh."""
        if self.edition == _EDITION or not self.packed:
            return self.terms.split()
        return search_terms(unpack(self.packed), self.article.published)


def unpack(packed: bytes) -> Account:
    return _decode(zlib.decompress(packed))


def game_term(team: str, which: date | str = "") -> str:
    """The term of the stories that give a result of the team's: any, that of one day, or any with one outcome."""
    return f"&@{team}:{which}"


def day_term(day: date) -> str:
    return f"&@{day}"


def year_term(year: int | str) -> str:
    return f"&@{year}"


def sound_term(katakana: str) -> str:
    """The term of the stories that name somebody whose surname or given name begins like this."""
    return f"&@{katakana[:2]}"


def search_terms(account: Account, published: datetime) -> list[str]:
    """The terms by which the index finds a story. Patterns and fillers only rank the facts of stories found."""
    terms = [term for term in account.terms if term[0] not in "?~" and "|" not in term]
    terms += [day_term(day) for day in (calendar_day(published), *(fact.day for fact in account.facts)) if day]
    terms.append(year_term(account.day.year))
    for game in account.games:
        terms += [game_term(team, which) for team in game.teams for which in ("", game.day, game.outcome(team))]
    terms += [f"&{alias}" for person in account.people for alias in sorted(person.aliases)]
    terms += [sound_term(sound) for person in account.people for sound in person.sounds if sound]
    return [term for term in dict.fromkeys(terms + [f"@{team}" for team in account.teams]) if " " not in term]


class Reader:
    def __init__(self, pack: Pack) -> None:
        self.analyser = Analyser(pack)
        self._marker = Marker(pack)

    def read(self, article: Article, *, feed: str, announce: bool) -> Story:
        title, body = self.analyser.article(article.title, article.body)
        account = read_account(title, body, article.published, self._marker)
        packed = zlib.compress(msgspec.msgpack.encode(account, order="deterministic"), level=3)
        terms = " ".join(search_terms(account, article.published))
        return Story(article, feed, announce, account.day, account.teams, account.games, terms, packed, _EDITION)
