from datetime import timedelta

import pytest

from knowledge.stories import Reader
from tests.publisher import NOW, Site, loopback_network, rss
from workers.ingestion import Ingestion
from workers.settings import Settings
from workers.store.feeds import FeedStore
from workers.store.news import NewsLog


class Newsroom:
    """A feed worker, its store, and a site whose `/feed` the operator follows."""

    def __init__(self, redis, site):
        self.redis, self.site, self.now = redis, site, NOW
        self.feeds, self.news = FeedStore(redis), NewsLog(redis)
        self.ingestion = self.worker()

    def worker(self, **network):
        return Ingestion(self.redis, Settings(), loopback_network(**network))

    def publish(self, *items):
        """Put these items in the operator's feed, and poll it."""
        self.site["/feed"] = rss(*items)
        self.feeds.set_operator_feeds([self.site.url("/feed")], self.now)
        self.poll()

    def poll(self):
        """Move the clock on until every feed is due."""
        self.now = max([self.now, *(state.next_try for state in self.feeds.states())])
        self.ingestion.poll_due(self.now)

    def wait(self, **time):
        self.now += timedelta(**time)
        self.ingestion.poll_due(self.now)

    def texts(self, server=None):
        visible = self.feeds.visible(server)
        return {(s.article.title, s.article.body) for s in self.news.stories() if s.feed in visible}

    def only_story(self):
        (story,) = self.news.stories()
        return story


@pytest.fixture(scope="session")
def readers():
    return {}


@pytest.fixture
def room(redis, readers, monkeypatch):
    def warm_reader(pack):
        return readers.get(pack.name) or readers.setdefault(pack.name, Reader(pack))

    monkeypatch.setattr("workers.ingestion.Reader", warm_reader)
    with Site() as site:
        yield Newsroom(redis, site)


@pytest.fixture
def analysed(monkeypatch):
    """The title of each article that is analysed from here on."""
    titles, read = [], Reader.read

    def spy(self, article, **options):
        titles.append(article.title)
        return read(self, article, **options)

    monkeypatch.setattr(Reader, "read", spy)
    return titles
