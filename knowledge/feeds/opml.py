"""Lists of feeds, as feed readers export and import them."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree import ElementTree

from w3lib.encoding import html_to_unicode

from knowledge.feeds import limits
from knowledge.feeds.errors import Failure, FeedError
from knowledge.feeds.schedule import FeedState
from knowledge.feeds.urls import admin_url

_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


class Subscriptions(NamedTuple):
    urls: list[str]
    refused: list[tuple[int, Failure]]  # Each with its line number.


def read_opml(data: bytes) -> Subscriptions:
    """Each feed's address once, from folders too. Raises `FeedError` if the file names no feed."""
    if len(data) > limits.OPML_BYTES:
        raise FeedError("too_large", limits.OPML_BYTES // 1_000_000)
    outlines = _Outlines()
    # Escaped, or the parser would read the &reg of a hand-typed &region=1 as ®.
    outlines.feed(_BARE_AMPERSAND.sub("&amp;", html_to_unicode(None, data)[1]).replace("<![", "&lt;!["))
    if not outlines.urls and not outlines.refused:
        raise FeedError("bad_opml")
    return Subscriptions(list(dict.fromkeys(outlines.urls)), outlines.refused)


def write_opml(feeds: Iterable[FeedState]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Gaiya"
    body = ElementTree.SubElement(root, "body")
    for feed in feeds:
        ElementTree.SubElement(body, "outline", type="rss", text=feed.title or feed.label, xmlUrl=feed.label)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


class _Outlines(HTMLParser):
    """An HTML parser forgives what hand-edited lists hold, ignores letter case and expands no entity."""

    def __init__(self) -> None:
        super().__init__()
        self.urls: list[str] = []
        self.refused: list[tuple[int, Failure]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "outline" and (address := dict(attrs).get("xmlurl")):
            try:
                self.urls.append(admin_url(address))
            except FeedError as error:
                self.refused.append((self.getpos()[0], error.failure))
