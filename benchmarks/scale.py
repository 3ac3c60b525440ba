"""A news answer at 10,000 and 100,000 articles, beside bm25s over the same sentences; and the index's size and load."""

import gc
import itertools
import multiprocessing
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from pathlib import Path

import msgspec
from msgspec.structs import replace
from redis import Redis

from benchmarks.answers_cases import Case, read_cases
from benchmarks.answers_peer import bm25_over, sentences_of, words_of
from benchmarks.scale_reports import STYLES, read_box_scores, sample_questions
from knowledge.domain.pack import load_pack
from knowledge.feeds.sources import read_file
from knowledge.index import NewsIndex
from knowledge.rereading.rereader import finder
from knowledge.stories import Reader, Story, search_terms, unpack
from workers.device import choose_device
from workers.dialogue.policy import Dialogue
from workers.store import keys
from workers.store.connection import connect
from workers.store.news import NewsLog, Stored
from workers.store.server import managed_server

_CORPORA = "wikinews_baseball.jsonl", "livedoor_baseball.jsonl.gz", "livedoor_othersports.jsonl.gz"
_SEASON = timedelta(147)  # The span of the box scores. Three of them are about as long as articles are kept.
_SEASONS, _FEEDS = 3, 5


def main(data: Path = Path("../shared"), small: int = 10_000, large: int = 100_000) -> None:
    """Times are CPU time a turn. The larger store has more articles a day, and not more days."""
    stories, scored, timed = _material(data)
    sentences = [[words_of(sentence) for sentence in sentences_of(story.article)] for story in stories]
    print(
        f"{len(stories)} articles, repeated over {_SEASONS} seasons and {_FEEDS} feeds; {len(scored + timed)} questions"
    )
    for size in (small, large):
        with tempfile.TemporaryDirectory() as folder, managed_server(Path(folder)) as url, connect(url) as redis:
            in_redis = _store(redis, _corpus(stories, size))
            print(f"\n{size} articles: {in_redis / size / 1000:.1f} KB an article in Redis", flush=True)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
                worker.submit(_answer, url, scored, timed, sentences).result()


def _material(data: Path) -> tuple[list[Story], list[Case], list[Case]]:
    """One season's stories, questions whose answers are known, and fans' questions about anything, only to time."""
    games, reader = read_box_scores(data / "data/npb"), Reader(load_pack("npb"))
    end = max(game.evening for game in games) + timedelta(hours=3)
    stories = [reader.read(game.report(style), feed="", announce=False) for game in games for style in range(STYLES)]
    real = [article for name in _CORPORA for article in read_file(data / "data/news" / name, end).articles]
    for number, article in enumerate(real, 1):
        later = end - article.published - _SEASON * number / len(real)
        stories.append(_moved(reader.read(article, feed="", announce=False), later))
    asked = [case for name in ("season", "archive") for case in read_cases(data / f"qa/{name}.cases.jsonl")]
    return stories, sample_questions(games, 400), [replace(case, at=end) for case in asked if case.expect != "chat"]


def _moved(story: Story, by: timedelta) -> Story:
    """The story as if all had happened some days later. Analysing 100,000 articles afresh would take 20 minutes."""
    days, account = timedelta(by.days), unpack(story.packed)
    account = replace(
        account,
        day=account.day + days,
        facts=tuple(replace(fact, day=fact.day and fact.day + days) for fact in account.facts),
        games=tuple(replace(game, day=game.day + days) for game in account.games),
        events=tuple(f"{key}{days.days or ''}" for key in account.events),
    )
    article = replace(story.article, published=story.article.published + days)
    packed = zlib.compress(msgspec.msgpack.encode(account), level=3)
    terms = " ".join(search_terms(account, article.published))
    return replace(story, article=article, day=account.day, games=account.games, terms=terms, packed=packed)


def _corpus(stories: Sequence[Story], size: int) -> Iterator[Story]:
    """The stories in three seasons, then again from further outlets, each with its own title."""
    seasons = [[_moved(story, -_SEASON * back) for story in stories] for back in range(_SEASONS)]
    copies = ((copy, back, story) for copy in itertools.count() for back in range(_SEASONS) for story in seasons[back])
    for copy, back, story in itertools.islice(copies, size):
        article = story.article
        outlet = replace(article, id=f"{article.id}/{back}/{copy}", title=f"{article.title} {copy}")
        # The trailing bytes keep copies from sharing the cache of opened accounts.
        yield replace(story, article=outlet, feed=f"feed{copy % _FEEDS}", packed=story.packed + bytes([copy]))


def _store(redis: Redis, stories: Iterator[Story]) -> int:
    """Write the stories, and return the bytes that they take."""
    before, records = redis.info("memory")["used_memory"], map(Stored.of, stories)
    while page := list(itertools.islice(records, 500)):
        redis.hset(keys.STORIES, mapping={stored.key: stored.encode() for stored in page})
    return int(redis.info("memory")["used_memory"] - before)


def _answer(url: str, scored: list[Case], timed: list[Case], sentences: list[list[list[str]]]) -> None:
    """Runs in a fresh process, as a worker does, so that no freed memory hides what the index takes."""
    index, before, started = NewsIndex(load_pack("npb")), _resident_bytes(), time.process_time()
    NewsLog(connect(url)).sync(index)
    load, size = time.process_time() - started, (_resident_bytes() - before) / len(index)
    print(f"loaded in {load:.1f} s, and {size / 1000:.1f} KB an article in the worker")
    dialogue, search = Dialogue(index.pack, index), _peer(sentences, len(index))
    choose_device("cpu")
    finder()  # As a worker does when it starts.
    gc.freeze()
    verdicts, ours, peers = [], [], []
    for case in scored + timed:
        started = time.process_time()
        reply, answered = case.play(dialogue), time.process_time()
        search(case.turns[-1])
        peers.append(time.process_time() - answered)
        ours.append((answered - started) / len(case.turns))
        verdicts.append(case.judge_text(reply.kind, reply.text, [s.id.partition("/")[0] for s in reply.sources]))
    right, wrong = (verdicts[: len(scored)].count(verdict) / len(scored) for verdict in ("right", "misleading"))
    print(f"right {right:.1%}, misleading {wrong:.1%}; {sum(peers) / sum(ours):.1f} times as fast as bm25s")
    for name, times in (("Gaiya", ours), ("bm25s", peers)):
        mean, p50, p95 = statistics.mean(times), statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{name}: mean {1000 * mean:.2f} ms, p50 {1000 * p50:.2f} ms, p95 {1000 * p95:.2f} ms", flush=True)


def _peer(articles: list[list[list[str]]], size: int) -> Callable[[str], object]:
    """bm25s as it is meant to be used: tokenise the question, then retrieve the ten best sentences."""
    index = bm25_over([words for article in itertools.islice(itertools.cycle(articles), size) for words in article])
    return lambda text: index.retrieve([words_of(text) or [text]], k=10, show_progress=False)


def _resident_bytes() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096
