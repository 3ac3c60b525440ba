"""Files of news: a feed or JSON Lines, plain or gzipped, told apart by what they hold."""

import gzip
import zlib
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from w3lib.encoding import html_to_unicode

from knowledge.articles import Article
from knowledge.errors import GaiyaError
from knowledge.feeds.errors import FeedError
from knowledge.feeds.items import Document
from knowledge.feeds.records import read_records


class Reading(NamedTuple):
    articles: list[Article]
    problems: list[str]


def read_file(path: Path, now: datetime) -> Reading:
    """Every record under its own id, whatever its age or subject. A repeated id gets a suffix, as in `a#2`."""
    document = read_document(path, now)
    articles: dict[str, Article] = {}
    for article in dict.fromkeys(item.article for item in document.items):
        name = article.id if article.id not in articles else f"{article.id}#{len(articles) + 1}"
        articles[name] = replace(article, id=name)
    return Reading(list(articles.values()), [f"{path}: {problem}" for problem in document.problems])


def read_document(path: Path, now: datetime) -> Document:
    """Read a file, or raise `GaiyaError` if nothing in it can be read. Items with no date get `now`."""
    data = _contents(path)
    is_feed = data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    text = html_to_unicode(None if is_feed else "application/json; charset=utf-8", data)[1]
    try:
        document = _read_feed(text, now) if is_feed else read_records(text)
    except FeedError as error:
        raise GaiyaError(f"{path}: {error}") from None
    if document.problems and not document.items:
        form = "" if is_feed else " Give a feed, or JSON Lines with one article on each line."
        raise GaiyaError(f"{path}: {document.problems[0]}{form}")
    return document


def _contents(path: Path) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise GaiyaError(f"{path}: the gzip file is damaged or cut short.") from None
    except OSError as error:
        raise GaiyaError(f"{path}: {error.strerror}.") from None


def _read_feed(text: str, now: datetime) -> Document:
    from knowledge.feeds.syndication import read_feed  # JSON Lines need not wait for feedparser to load.

    return read_feed(text, now)
