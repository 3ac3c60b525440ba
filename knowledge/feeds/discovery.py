"""Fetching a feed from its own address, or from a page that names it."""

import asyncio
import hashlib
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lxml import etree, html
from yarl import URL

from knowledge.errors import GaiyaError
from knowledge.feeds import limits
from knowledge.feeds.errors import FeedError
from knowledge.feeds.fetching import Fetcher, Network, Response, open_fetcher
from knowledge.feeds.items import Document
from knowledge.feeds.schedule import Validators
from knowledge.feeds.sources import read_document
from knowledge.feeds.syndication import read_feed
from knowledge.feeds.urls import feed_url, web_url, without_credentials

_FEED_TYPE = re.compile(r"application/(rss|atom|rdf)\+xml", re.IGNORECASE)
_FEED_PATH = re.compile(r"(\.(rss|rdf|atom)|(^|/)(feed|rss|atom)(/|\.xml)?)$", re.IGNORECASE)
_COMMENTS = re.compile(r"comments|コメント", re.IGNORECASE)
_MOST_TRIED = 3


class Found(NamedTuple):
    url: str
    document: Document


def read_source(source: str, now: datetime, network: Network) -> Found:
    """Read what the operator names: a file, which has no `url`, or an address, which may be private."""
    if "://" not in source:
        return Found("", read_document(Path(source).expanduser(), now))
    try:
        return discover(feed_url(source), now, network, trusted=True)
    except FeedError as error:
        raise GaiyaError(f"{without_credentials(source)}: {error}") from None


def discover(url: str, now: datetime, network: Network, *, trusted: bool) -> Found:
    """The feed at `url`, or else the one that the page there names. Raises `FeedError`."""
    return asyncio.run(_discover(url, now, network, URL(url).host if trusted else None))


async def _discover(url: str, now: datetime, network: Network, trusted_host: str | None) -> Found:
    async with open_fetcher(network) as fetcher:
        response = await fetcher.get(url, trusted_host=trusted_host)
        try:
            return Found(url, read_response(response, now))
        except FeedError as error:
            if error.failure.cause != "not_a_feed":
                raise
        return await find_feed(fetcher, response, now, trusted_host=trusted_host)


async def find_feed(fetcher: Fetcher, page: Response, now: datetime, *, trusted_host: str | None) -> Found:
    """The first working feed that a page names. Raises `FeedError`."""
    failure = FeedError("no_feed_found")
    for link in feed_links(page.text(), page.url)[:_MOST_TRIED]:
        try:
            return Found(link, read_response(await fetcher.get(link, trusted_host=trusted_host), now))
        except FeedError as error:
            failure = failure if error.failure.cause == "not_a_feed" else error
    raise failure


def read_response(response: Response, now: datetime) -> Document:
    return read_feed(response.text(), now, base=response.url, most=limits.ITEMS)


def validators_of(response: Response) -> Validators:
    digest = hashlib.blake2b(response.body, digest_size=16).hexdigest()
    return Validators(_echoable(response.headers, "ETag"), _echoable(response.headers, "Last-Modified"), digest)


def _echoable(headers: Mapping[str, str], name: str) -> str:
    value = headers.get(name, "")
    return value if value.isascii() and value.isprintable() else ""


def feed_links(page: str, url: str) -> list[str]:
    """The feeds that a page names, best first: its own section's, then the site's, then plain links to one."""
    root = etree.fromstring(f"<html>{page}", html.html_parser)
    base = str(web_url(next(iter(root.xpath("//base/@href")), ""), url) or url)
    declared = [link for link in root.iter("link") if _FEED_TYPE.search(link.get("type", ""))]
    anchors = [link for link in root.iter("a") if _FEED_PATH.search(link.get("href", ""))]
    section = url.partition("?")[0].rstrip("/") + "/"
    # WordPress lists the whole site's feed before the category's.
    ranked = sorted(_addresses(declared, base), key=lambda link: not link.startswith(section))
    return list(dict.fromkeys(ranked + _addresses(anchors, base)))


def _addresses(links: list[html.HtmlElement], base: str) -> list[str]:
    news = (link for link in links if not _COMMENTS.search(f"{link.get('title', '')} {link.get('href', '')}"))
    return [feed_url(str(url)) for link in news if (url := web_url(link.get("href", ""), base))]
