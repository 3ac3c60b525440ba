"""An article with what was read from it, in the compact form that is stored and indexed."""

import zlib
from datetime import date

import msgspec

from knowledge.articles import Article
from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import Pack
from knowledge.language.marks import Marker
from knowledge.reading.accounts import read_account
from knowledge.reading.records import Account

_decode = msgspec.msgpack.Decoder(Account).decode


class Story(msgspec.Struct, frozen=True, gc=False):
    """`announce` is False for a backlog, which answers questions but is never posted unasked.

    The account is kept packed: a worker holds every story, and opens only the few that a question leads to.
    `days` are those of its facts, and `terms` its search terms, separated by spaces.
    """

    article: Article
    feed: str
    announce: bool
    days: tuple[date, ...] = ()
    terms: str = ""
    packed: bytes = b""


def unpack(packed: bytes) -> Account:
    return _decode(zlib.decompress(packed))


def search_terms(account: Account) -> list[str]:
    """The terms by which the index finds a story. Patterns and fillers only rank the facts of stories found."""
    terms = [term for term in account.terms if term[0] not in "?~" and "|" not in term and " " not in term]
    terms += [f"&{alias}" for person in account.people for alias in sorted(person.aliases) if " " not in alias]
    return list(dict.fromkeys(terms + [f"@{team}" for team in account.teams]))


class Reader:
    def __init__(self, pack: Pack) -> None:
        self.analyser = Analyser(pack)
        self._marker = Marker(pack)

    def read(self, article: Article, *, feed: str, announce: bool) -> Story:
        title, body = self.analyser.article(article.title, article.body)
        account = read_account(title, body, article.published, self._marker)
        days = dict.fromkeys([account.day, *(fact.day for fact in account.facts if fact.day)])
        packed = zlib.compress(msgspec.msgpack.encode(account, order="deterministic"), level=3)
        return Story(article, feed, announce, tuple(days), " ".join(search_terms(account)), packed)
