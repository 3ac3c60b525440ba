"""RSS 1.0, RSS 2.0 and Atom."""

import hashlib
import io
import re
import sys
from datetime import datetime
from typing import Any

import feedparser

from knowledge.articles import JAPAN, Article
from knowledge.feeds import urls
from knowledge.feeds.cleaning import Body, clean_html, clean_title, is_sponsored
from knowledge.feeds.dates import parse_time
from knowledge.feeds.errors import FeedError
from knowledge.feeds.items import Document, Item

_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|rdf|html|body)[\s>]", re.IGNORECASE)
_ITEM_START = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]", re.IGNORECASE)
_ITEM_END = re.compile(r"</(?:\w+:)?(?:item|entry|rss|feed|rdf)\s*>", re.IGNORECASE)
_REFERENCE = re.compile(r"&#(?:[xX]([0-9A-Fa-f]{4,16})|([0-9]{5,16}));")
_STRAY_SECTION = re.compile(r"<!\[(?!CDATA\[)", re.IGNORECASE)
_GARBLED = 0.02  # The share of undecodable characters above which the encoding is wrong, not one byte broken.
_LONGEST_ID = 200
_TEASER_LENGTH = 300  # A description shorter than this is taken for a summary, even if it ends in a full stop.


def read_feed(text: str, now: datetime, *, base: str = "", most: int | None = None) -> Document:
    """Read a feed's items, or raise `FeedError`. `base` is its address, and `most` a limit on its items."""
    xml, problems = _whole_items(_from_root(text), most)
    parsed = _parse(xml)
    title = clean_title(parsed.feed.get("title", ""))
    base = base or urls.article_url(parsed.feed.get("link", "")) or ""
    news = [(number, entry) for number, entry in enumerate(parsed.entries, 1) if not _is_advert(entry)]
    items = []
    for number, entry in news:
        item = _item(entry, title, base, now)
        if not item.article.title and not item.article.body:
            problems.append(f"item {number}: it has no headline and no text.")
            continue
        if not item.dated and any(_stated_times(entry)):
            problems.append(f"item {number}: its date is unreadable, so the time of reading is used.")
        items.append(item)
    return Document(title, items, problems, sponsored=len(parsed.entries) - len(news))


def _from_root(text: str) -> str:
    """Cut off all before the root element. With no document type left, no entity can be expanded or fetched."""
    root = _ROOT.search(text)
    if root is None or root[1].lower() in ("html", "body"):
        raise FeedError("not_a_feed")
    if "<!ENTITY" in text[: root.start()].upper():
        raise FeedError("entities")
    if text.count("\ufffd") > _GARBLED * len(text):
        raise FeedError("encoding")
    return text[root.start() :]


def _whole_items(xml: str, most: int | None) -> tuple[str, list[str]]:
    """Leave out an item that the document breaks off in, which would pass for an edit of the whole one."""
    starts = [match.start() for match in _ITEM_START.finditer(xml)]
    if most is not None and len(starts) > most:
        raise FeedError("too_many_items", most)
    if starts and not _ITEM_END.search(xml, starts[-1]):
        return xml[: starts[-1]], [f"item {len(starts)}: the feed breaks off in it."]
    return xml, []


def _parse(xml: str) -> Any:
    xml = _STRAY_SECTION.sub("&lt;![", _REFERENCE.sub(_valid_reference, xml))
    # A stream, because feedparser would fetch or open a string that looks like an address or a path.
    try:
        return feedparser.parse(io.BytesIO(xml.encode()), sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, OverflowError, AssertionError):  # From its lenient parser, on markup past repair.
        raise FeedError("not_a_feed") from None


def _valid_reference(reference: re.Match[str]) -> str:
    """Some sites write an emoji as two UTF-16 halves, and feedparser then gives up on the whole feed."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return "" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else reference[0]


def _is_advert(entry: Any) -> bool:
    return is_sponsored(entry.get("title", ""), (tag.get("term") or "" for tag in entry.get("tags", ())))


def _item(entry: Any, outlet: str, base: str, now: datetime) -> Item:
    title, (body, teaser) = clean_title(entry.get("title", "")), _body(entry)
    body = "" if body == title else body
    url, guid = _link(entry, base), entry.get("id", "").strip()
    published = next(filter(None, map(parse_time, _stated_times(entry))), None)
    name = guid or url or ""
    if not 0 < len(name) <= _LONGEST_ID:
        name = hashlib.blake2b((name or title + body).encode(), digest_size=8).hexdigest()
    article = Article(name, title, body, published or now.astimezone(JAPAN), url, outlet or None)
    return Item(article, guid, dated=published is not None, teaser=teaser and url is not None)


def _link(entry: Any, base: str) -> str | None:
    # feedparser offers the id as the link when there is none; a bare "123" must not resolve to a page.
    link = entry.get("feedburner_origlink") or entry.get("link", "")
    return urls.article_url(link, "" if link == entry.get("id") and not entry.get("links") else base)


def _body(entry: Any) -> Body:
    """The fullest text of an item. It is cut short if the publisher says so, or gives only a brief summary."""
    contents = [clean_html(content.get("value", "")) for content in entry.get("content", ())]
    if fullest := max((body for body in contents if body.text), key=lambda body: len(body.text), default=None):
        return fullest
    summary = clean_html(entry.get("summary", ""))
    return Body(summary.text, summary.cut_short or len(summary.text) < _TEASER_LENGTH)


def _stated_times(entry: Any) -> list[str]:
    # dict.get, because feedparser's own warns when it passes one of these off as another.
    return [dict.get(entry, name) or "" for name in ("published", "created", "updated")]
