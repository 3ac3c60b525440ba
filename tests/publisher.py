"""A news site on loopback, and a network on which nothing else can be reached."""

import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

from aiohttp.abc import AbstractResolver

from knowledge.articles import JAPAN
from knowledge.feeds.fetching import Network

NOW = datetime(2026, 8, 1, 22, tzinfo=JAPAN)
EVENING = datetime(2026, 8, 1, 21, tzinfo=JAPAN)

# Headlines and bodies of different games.
TIGERS = "阪神がサヨナラ勝ち", "阪神は九回に森下が適時打を放ち、3―2で中日を下した。先発の才木は7回2失点だった。"
GIANTS = "巨人が3連勝", "巨人が5―1で広島を破り、連勝を伸ばした。戸郷が8回を投げて今季6勝目を挙げた。"
HAWKS = "ソフトバンクが零封", "ソフトバンクは栗原の21号ソロなどで西武に6―0と快勝。上沢ら4投手の継投が決まった。"


def item(title, body="", *, guid=None, link=None, at=EVENING, teaser=False):
    """An RSS item with its full text, or with only a description if it is a `teaser`."""
    fields = {
        "title": title,
        "link": link,
        "guid": guid,
        "pubDate": format_datetime(at) if isinstance(at, datetime) else at,
        "description" if teaser else "content:encoded": body,
    }
    elements = "".join(f"<{tag}>{escape(value)}</{tag}>" for tag, value in fields.items() if value)
    return f"<item>{elements}</item>".replace("<guid>", '<guid isPermaLink="false">')


def rss(*items):
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<rss version="2.0" {namespace}><channel><title>例</title>{"".join(items)}</channel></rss>'


@dataclass
class Page:
    body: str | bytes = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    stalls: bool = False  # Sends its first byte and no more.
    before: Callable[[], object] | None = None


def redirect(to):
    return Page(status=302, headers={"Location": to})


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    at: float


class Site(ThreadingHTTPServer):
    """Set `site[path]` to a `Page` or a body. Any other path is a 404."""

    request_queue_size = 64

    def __init__(self, address="127.0.0.1"):
        super().__init__((address, 0), _Handler)
        self.pages, self.requests, self.closing = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __setitem__(self, path, page):
        self.pages[path] = page if isinstance(page, Page) else Page(page)

    def url(self, path, host="news.test"):
        return f"http://{host}:{self.server_address[1]}{path}"

    def paths(self):
        return [request.path for request in self.requests]

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
        page = self.server.pages.get(self.path, Page(status=404))
        if page.before:
            page.before()
        body = page.body.encode() if isinstance(page.body, str) else page.body
        unchanged = page.headers.get("ETag", "none") == self.headers["If-None-Match"]
        self.send_response(304 if unchanged else page.status)
        for name, value in page.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if unchanged else b"<" if page.stalls else body)
        if page.stalls:
            self.server.closing.wait()

    def log_message(self, *_):
        pass


class StubResolver(AbstractResolver):
    """Names under `.test` lead to loopback, and no other name leads anywhere."""

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if not host.endswith(".test"):
            raise OSError("no such host")
        address = {"hostname": host, "host": "127.0.0.1", "port": port}
        return [address | {"family": socket.AF_INET, "proto": 0, "flags": socket.AI_NUMERICHOST}]

    async def close(self):
        pass


def loopback_network(**changes):
    """A network on which the test's site passes for a public one."""
    usual = {"allows": lambda address: address == "127.0.0.1", "resolver": StubResolver(), "page_gap": 0.001}
    return Network(**usual | changes)
