"""News and a channel to talk in, for the tests of the dialogue."""

from datetime import datetime
from functools import cache

from knowledge.articles import JAPAN, Article
from knowledge.domain.pack import load_pack
from knowledge.feeds.sources import read_file
from knowledge.index import NewsIndex
from knowledge.sample import SAMPLE_NEWS, SAMPLE_TIME
from knowledge.stories import Reader, unpack
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Utterance


def at(time):
    """A time of 2026 in Japan, such as 07-05 23:00."""
    return datetime.fromisoformat(f"2026-{time}").replace(tzinfo=JAPAN)


@cache
def reader(domain="npb"):
    return Reader(load_pack(domain))


def story(title, body="", time="07-01 22:00", *, feed="main", announce=True, domain="npb", key=None):
    return reader(domain).read(Article(key or title, title, body, at(time)), feed=feed, announce=announce)


def account(title, body="", time="07-01 22:00"):
    return unpack(story(title, body, time).packed)


@cache
def sample_stories():
    return [reader().read(article, feed="main", announce=True) for article in read_file(SAMPLE_NEWS, SAMPLE_TIME)[0]]


@cache
def _dialogue(domain):
    index = NewsIndex(reader(domain).analyser.pack)
    return Dialogue(index.pack, index), index


class Channel:
    """A channel with its history. A dialogue loads slowly, so channels share one and each new one refills its index."""

    def __init__(self, stories=None, time="07-05 23:30", *, domain="npb", **scope):
        self.dialogue, self.index = _dialogue(domain)
        self.index.clear()
        for item in sample_stories() if stories is None else stories:
            self.index.add(item)
        self.at, self.scope, self.history = at(time), scope, []

    def say(self, text, user="fan", replying_to=None):
        utterance = Utterance(str(len(self.history)), user, text, self.at, replying_to)
        reply = self.dialogue.respond(utterance, self.history, **self.scope)
        self.history.append(Exchange(utterance, reply))
        return reply

    def idle(self, told=frozenset()):
        reply = self.dialogue.volunteer(self.history, at=self.at, told=told, **self.scope)
        if reply.text:
            self.history.append(Exchange(Utterance(str(len(self.history)), "", "", self.at), reply))
        return reply
