"""The full text behind a teaser, fetched as the site's robots.txt allows."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from protego import Protego
from yarl import URL

from knowledge.articles import Article
from knowledge.feeds.cleaning import clean_text
from knowledge.feeds.errors import FeedError
from knowledge.feeds.fetching import ROBOT_NAME, Fetcher, Response
from knowledge.feeds.identity import character_pairs

_ROBOTS_SECONDS = 24 * 3600  # RFC 9309, section 2.4.
_ROBOTS_KEPT = 256
_ROBOTS_LENGTH = 500 * 1024  # Section 2.5.
_OF_TEASER, _OF_HEADLINE = 0.6, 0.1  # The share of their character pairs that the right page repeats at least.

TakeTurn = Callable[[str, float], Awaitable[None]]
"""Waits until a host may be asked again, then keeps others from it for so many seconds."""


@dataclass(frozen=True)
class Pages:
    """Keep one for as long as the process lives: it remembers each site's rules."""

    take_turn: TakeTurn
    _robots: dict[URL, tuple[float, Protego]] = field(default_factory=dict)

    async def fetch(self, fetcher: Fetcher, url: str) -> Response:
        """A page whose address came from inside a feed, and so is never trusted. Raises `FeedError`."""

        async def ask_leave(target: URL) -> None:
            rules = await self._rules(fetcher, target.origin())
            if not rules.can_fetch(str(target), ROBOT_NAME):
                raise FeedError("robots")
            await self.take_turn(target.host or "", max(fetcher.network.page_gap, rules.crawl_delay(ROBOT_NAME) or 0))

        return await fetcher.get(url, before_hop=ask_leave)

    async def _rules(self, fetcher: Fetcher, site: URL) -> Protego:
        until, rules = self._robots.pop(site, (0, None))
        if rules is None or until < time.monotonic():
            until, rules = time.monotonic() + _ROBOTS_SECONDS, Protego.parse(await _robots_text(fetcher, site))
        if len(self._robots) >= _ROBOTS_KEPT:
            del self._robots[next(iter(self._robots))]
        self._robots[site] = until, rules
        return rules


async def _robots_text(fetcher: Fetcher, site: URL) -> str:
    """A missing or hidden file allows everything; one that cannot be fetched allows nothing (section 2.3.1)."""
    try:
        response = await fetcher.get(str(site / "robots.txt"))
    except FeedError as error:
        if error.failure.cause in ("not_found", "forbidden"):
            return ""
        raise
    return response.text()[:_ROBOTS_LENGTH]


def full_text(page: Response, article: Article) -> str | None:
    """The article's text, or None if the page adds nothing or is something else, such as a paywall's notice."""
    import trafilatura  # Slow to import, and feeds with full text never need it.

    extracted = trafilatura.extract(page.text(), favor_precision=True, include_comments=False, include_tables=False)
    text = clean_text((extracted or "").removeprefix(article.title)).text
    known = character_pairs(article.body or article.title)
    repeats = len(known & character_pairs(text)) >= len(known) * (_OF_TEASER if article.body else _OF_HEADLINE)
    return text if repeats and len(text) > len(article.body) else None
