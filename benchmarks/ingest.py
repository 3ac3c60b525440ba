"""Articles per second from a feed's bytes to a searchable index, and what a poll costs when nothing is new."""

import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from unittest.mock import patch
from xml.sax.saxutils import escape

import feedparser
import msgspec

from knowledge.articles import Article
from knowledge.domain.pack import load_pack
from knowledge.feeds.sources import read_file
from knowledge.feeds.syndication import read_feed
from knowledge.index import NewsIndex
from workers.ingestion import Ingestion
from workers.settings import Settings
from workers.store.connection import connect
from workers.store.feeds import FeedStore
from workers.store.news import NewsLog
from workers.store.server import managed_server

CORPORA = "wikinews_baseball.jsonl", "livedoor_baseball.jsonl.gz"


def main(data: Path = Path("../shared"), large: int = 10_000) -> None:
    """Time polls of real baseball articles from a loopback site, then an import of `large` articles."""
    articles = [
        article for name in CORPORA for article in read_file(data / "data/news" / name, datetime.now(UTC)).articles
    ]
    print(f"{len(articles)} articles of {sum(len(a.body) for a in articles) // len(articles)} characters on average")
    _time_reading(_rss(articles))
    with tempfile.TemporaryDirectory() as folder, managed_server(Path(folder)) as url, connect(url) as redis:
        ingestion = Ingestion(redis, Settings(domain="npb"))
        _time_polls(redis, ingestion, Path(folder), _rss(articles))
        if large:
            _time_import(redis, ingestion, Path(folder) / "large.jsonl", articles, large)


def _time_reading(feed: str) -> None:
    ours = min(_seconds(lambda: read_feed(feed, datetime.now(UTC))) for _ in range(3))
    plain = min(_seconds(lambda: feedparser.parse(feed.encode())) for _ in range(3))
    print(f"bytes to clean text: {ours * 1000:.0f} ms; feedparser's defaults, to HTML: {plain * 1000:.0f} ms")


def _time_polls(redis: Any, ingestion: Ingestion, folder: Path, feed: str) -> None:
    news, index, now = NewsLog(redis), NewsIndex(load_pack("npb")), datetime.now(UTC)

    def poll() -> None:
        ingestion.poll_due(now)
        news.sync(index)

    path = folder / "site" / "feed.xml"
    path.parent.mkdir()
    with _serving(path.parent) as site:
        FeedStore(redis).set_operator_feeds([f"{site}/feed.xml"], now)
        for label, text in (("first poll", feed), ("304", None), ("same bytes", feed), ("same items", feed + "\n")):
            if text:
                time.sleep(1)  # Last-Modified counts whole seconds.
                path.write_text(text, "utf-8")
            with patch("feedparser.parse", wraps=feedparser.parse) as parse:
                seconds = _seconds(poll, redis)
            rate = f", {len(index)} searchable, {len(index) / seconds:.0f} articles/s" if label == "first poll" else ""
            print(f"{label}: {seconds * 1000:.0f} ms, parsed {parse.call_count} times{rate}")
            now += timedelta(hours=1)


def _time_import(redis: Any, ingestion: Ingestion, path: Path, articles: list[Article], count: int) -> None:
    copies = (copy_of(articles[number % len(articles)], number) for number in range(count))
    path.write_bytes(msgspec.json.Encoder().encode_lines(copies))
    news, index, memory = NewsLog(redis), NewsIndex(load_pack("npb")), redis.info("memory")["used_memory"]
    news.sync(index)
    before = len(index)
    redis.config_set("slowlog-log-slower-than", 1000)
    redis.slowlog_reset()
    seconds = _seconds(lambda: ingestion.ingest(str(path), datetime.now(UTC)), redis)
    steps, levels = [], [False]
    while not levels[-1]:
        steps.append(_seconds(lambda: levels.append(news.sync(index, 100))))
    stored, longest = len(index) - before, max((entry["duration"] for entry in redis.slowlog_get(128)), default=1000)
    print(f"import: {stored} searchable, {stored / (seconds + sum(steps)):.0f} articles/s")
    print(f"longest Redis command: {longest / 1000:.0f} ms; longest sync of 100: {max(steps) * 1000:.0f} ms")
    print(f"Redis memory: {(redis.info('memory')['used_memory'] - memory) / stored / 1000:.1f} KB an article")
    print(f"the same import again: {_seconds(lambda: ingestion.ingest(str(path), datetime.now(UTC)), redis):.1f} s")


def _seconds(work: Callable[[], object], redis: Any = None) -> float:
    """CPU time of all this process's threads and of Redis: what one core would need."""

    def used() -> float:
        server = redis.info("cpu") if redis else {}
        return time.process_time() + float(server.get("used_cpu_user", 0) + server.get("used_cpu_sys", 0))

    start = used()
    work()
    return used() - start


def copy_of(article: Article, number: int) -> Article:
    """Under its own id and on its own day, the same text is another story."""
    return Article(f"copy-{number}", article.title, article.body, datetime(1990, 1, 1, tzinfo=UTC) + timedelta(number))


def _rss(articles: list[Article]) -> str:
    """As WordPress writes it: HTML paragraphs between a captioned photo and a footer."""
    items = []
    for article in articles:
        link = f"https://news.example/{article.id}"
        paragraphs = "".join(
            f"<p>{escape(line)}</p>" for line in article.body.replace("。", "。\n").split("\n") if line
        )
        items.append(
            f"<item><title>{escape(article.title)}</title><link>{link}</link><guid>{link}</guid>"
            f"<pubDate>{format_datetime(article.published)}</pubDate><description>{escape(article.body[:80])}…"
            "</description><content:encoded><![CDATA[<figure><img src='a.jpg'><figcaption>写真</figcaption></figure>"
            f"{paragraphs}<p>The post <a href='{link}'>記事</a> first appeared on 例.</p>]]></content:encoded></item>"
        )
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<rss version="2.0" {namespace}><channel><title>例</title>{"".join(items)}</channel></rss>'


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()
