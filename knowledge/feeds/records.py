"""JSON Lines of `{id, title, body, published, url?, source?}`. The text is taken to be clean."""

import re

import msgspec

from knowledge.articles import Article
from knowledge.feeds import urls
from knowledge.feeds.cleaning import visible
from knowledge.feeds.dates import parse_time
from knowledge.feeds.items import Document, Item

_GARBLED = 4  # A line with more undecodable characters than this is in another encoding.


class _Record(msgspec.Struct):
    id: str | int
    title: str | None
    body: str | None
    published: str | int
    url: str | None = None
    source: str | None = None


def read_records(text: str) -> Document:
    """Read every good line, and name each bad one by its number."""
    document = Document()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):  # Not splitlines: JSON may hold a raw U+2028.
        # Files that were joined with `cat` have a byte order mark at each seam.
        if line := line.lstrip("\ufeff").strip():
            try:
                document.items.append(_item(_record(line)))
            except (ValueError, RecursionError, msgspec.MsgspecError) as error:
                document.problems.append(f"line {number}: {error}.")
    return document


def _record(line: str) -> _Record:
    if line.count("\ufffd") > _GARBLED:
        raise ValueError("the text is garbled; save the file as UTF-8")
    fields = msgspec.json.decode(line, type=dict[str, object])
    return msgspec.convert({name.strip().lower(): value for name, value in fields.items()}, _Record)


def _item(record: _Record) -> Item:
    name, title, body = str(record.id).strip(), visible(record.title or ""), visible(record.body or "")
    if not name:
        raise ValueError("`id` is empty")
    if not title.strip() and not body.strip():
        raise ValueError("`title` and `body` are both empty")
    if (published := parse_time(str(record.published))) is None:
        raise ValueError(f"`published` is {record.published!r:.40}; write it as 2026-08-01T21:00:00+09:00")
    article = Article(name, title, body, published, urls.article_url(record.url or ""), record.source or None)
    return Item(article, name, curated=True)
