"""The dialogue within one process, with no queue: what `gaiya ask` talks to."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from knowledge.domain.pack import load_pack
from knowledge.index import NewsIndex
from workers.dialogue.cases import Case
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Reply, Utterance
from workers.settings import Settings

if TYPE_CHECKING:
    from models.talk.talker import Talker


class Desk:
    def __init__(self, settings: Settings, index: NewsIndex, feeds: frozenset[str] | None = None) -> None:
        self.dialogue = Dialogue(index.pack, index)
        self.index, self.feeds = index, feeds
        self._settings = settings

    @classmethod
    def open(cls, settings: Settings, domain: str | None, news: Sequence[Path], report: Callable[[str], None]) -> Self:
        """A desk on these files alone or, with none, on the operator's news in the store."""
        is_configured = domain in (None, settings.domain)
        index = NewsIndex(load_pack(domain or settings.domain, settings.domain_extra if is_configured else None))
        if not news:
            return cls(settings, index, _load_store(index, settings))
        for problem in load_files(index, news):
            report(problem)
        return cls(settings, index)

    def converse(self, case: Case) -> Reply:
        """Play a case's turns in a fresh channel, and return the last reply."""
        history: list[Exchange] = []
        for number, text in enumerate(case.turns):
            utterance = Utterance(str(number), "user", text, case.at)
            reply = self.dialogue.respond(utterance, history, feeds=self.feeds)
            history.append(Exchange(utterance, replace(reply, text=reply.text or self._chat(utterance, history))))
        return history[-1].reply

    def _chat(self, utterance: Utterance, history: Sequence[Exchange]) -> str:
        from workers.small_talk import prompt_for

        return self._talker.reply([prompt_for(utterance, history)])[0]

    @cached_property
    def _talker(self) -> "Talker":
        from workers.small_talk import load_talker

        return load_talker(self._settings, self.index.pack)


def load_files(index: NewsIndex, paths: Sequence[Path]) -> list[str]:
    """Index every record of the files, whatever its age, and return what could not be read."""
    from knowledge.feeds.sources import read_file
    from knowledge.stories import Reader

    reader, problems = Reader(index.pack), []
    for path in paths:
        reading = read_file(path, datetime.now(UTC))
        problems += reading.problems
        for article in reading.articles:
            index.add(reader.read(article, feed=str(path), announce=False))
    return problems


def _load_store(index: NewsIndex, settings: Settings) -> frozenset[str]:
    from workers.store.connection import open_store
    from workers.store.feeds import FeedStore
    from workers.store.news import NewsLog

    with open_store(settings) as redis:
        NewsLog(redis).sync(index)
        return FeedStore(redis).visible(None)
