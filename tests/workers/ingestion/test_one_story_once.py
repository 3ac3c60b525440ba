import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

from knowledge.stories import Reader
from tests.publisher import EVENING, GIANTS, HAWKS, TIGERS, item, rss
from workers.store import keys

A, B = "https://news.example/a", "https://news.example/b"
LATER, TOMORROW = EVENING + timedelta(minutes=40), EVENING + timedelta(days=1)
CORRECTED = TIGERS[0], TIGERS[1].replace("3―2", "4―2")
RETITLED = "森下が決めた", TIGERS[1]
REWRITTEN = "森下が決めた", "劇的な幕切れだった。森下が右前へ運び、甲子園は歓喜に包まれた。"
EXPANDED = "森下が決めた", TIGERS[1] + REWRITTEN[1] + "岩崎が2勝目。中日は守護神が誤算で、借金は今季最多に膨らんだ。"


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ({"guid": "1", "link": A}, CORRECTED, {"guid": "1", "link": A}),
        ({"guid": "1", "link": A}, CORRECTED, {"guid": "1", "link": A, "at": TOMORROW}),
        ({"guid": "1", "link": A}, REWRITTEN, {"guid": "1", "link": A, "at": LATER}),
        ({"guid": "1", "link": A}, RETITLED, {"guid": "2", "link": A, "at": LATER}),
        ({"guid": "1", "link": A}, EXPANDED, {"guid": "2", "link": A}),
        ({"guid": "1", "link": A}, RETITLED, {"guid": "1", "link": B}),
        ({"guid": A, "link": A}, RETITLED, {"guid": B, "link": B}),
        ({"guid": A, "link": A}, EXPANDED, {"guid": A, "link": A, "at": LATER}),
        ({"guid": A, "link": A}, REWRITTEN, {"guid": A, "link": A, "at": LATER}),
        ({"link": A}, REWRITTEN, {"link": A}),
        ({"link": A}, CORRECTED, {"link": "http://www.news.example/a/?utm_medium=x"}),
        ({"guid": "1"}, CORRECTED, {"guid": "1"}),
        ({}, CORRECTED, {}),
    ],
)
def test_an_edit_replaces_the_story_and_keeps_its_id_and_time(room, before, text, after):
    room.publish(item(*TIGERS, **before))
    first = room.only_story().article
    room.publish(item(*text, **after))
    story = room.only_story().article
    assert (story.id, story.title, story.body, story.published) == (first.id, *text, EVENING)


def test_a_feed_whose_ids_all_change_brings_nothing_new(room, analysed):
    for prefix in ("old", "new"):
        room.publish(*(item(*text, guid=f"{prefix}{n}", link=f"{A}{n}") for n, text in enumerate((TIGERS, GIANTS))))
    assert room.news.count() == len(analysed) == 2


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("first", "text", "second"),
    [
        ({"guid": "1", "link": A}, GIANTS, {"guid": "1", "link": B}),
        ({"guid": "1", "link": A}, (TIGERS[0], GIANTS[1]), {"guid": "2", "link": A}),
        ({"guid": "1", "link": A}, GIANTS, {"guid": "1", "link": A, "at": TOMORROW}),
        ({"guid": "1", "link": A}, CORRECTED, {"guid": "2", "link": B}),
        ({"guid": "1", "link": A}, TIGERS, {"guid": "2", "link": B, "at": TOMORROW}),
        ({"guid": "1"}, GIANTS, {"guid": "1"}),
        ({"link": A}, GIANTS, {"link": A, "at": LATER}),
    ],
)
def test_one_shared_field_does_not_merge_two_stories(room, first, text, second, together):
    room.publish(item(*TIGERS, **first))
    room.publish(item(*text, **second), *[item(*TIGERS, **first)] * together)
    assert room.news.count() == 2
    assert room.texts() == {TIGERS, text}


@pytest.mark.parametrize("link", [lambda n: f"{A}{n}", lambda n: A])
def test_many_like_items_under_one_id_all_stay(room, link):
    games = [
        item(f"巨人が{n}連勝", f"巨人が{n}―1で広島を破り、戸郷が勝利投手になった。", guid="1", link=link(n))
        for n in range(30)
    ]
    room.publish(*games[:20])
    room.publish(*games[10:])
    assert room.news.count() == 30


def test_an_edit_can_be_taken_back(room):
    for text in (TIGERS, CORRECTED, TIGERS):
        room.publish(item(*text, guid="1", link=A))
    assert room.texts() == {TIGERS}


def test_articles_expire_and_never_come_back(room):
    room.publish(item(*TIGERS, guid="1", link=A, at=None))
    room.wait(days=399)
    assert room.news.count() == 1
    room.wait(days=2)
    room.publish(item(*CORRECTED, guid="2", link=A, at=None), item(*GIANTS, at=None))
    assert room.texts() == {GIANTS}
    assert room.redis.zcard(keys.STORY_TIMES) == room.redis.scard(keys.feed_stories(room.only_story().feed)) == 1


def test_backlog_is_searchable_and_never_announced(room):
    def announced():
        return {story.article.title: story.announce for story in room.news.stories()}

    first = [item(*TIGERS), item(*GIANTS, at=EVENING - timedelta(hours=5)), item(*HAWKS, at=None)]
    room.publish(*first)
    assert announced() == {TIGERS[0]: True, GIANTS[0]: False, HAWKS[0]: False}
    room.publish(*first, item("楽天が連勝", at=None), item("ロッテが連敗", at=EVENING - timedelta(days=2)))
    assert announced().items() >= {("楽天が連勝", True), ("ロッテが連敗", False), (HAWKS[0], False)}


def test_a_future_date_is_clamped_once(room):
    room.publish(item(*TIGERS, at=TOMORROW))
    fetched = room.now
    room.publish(item(*TIGERS, at=TOMORROW), item("【PR】野球グッズ"))
    assert room.only_story().article.published == fetched


def test_off_domain_items_are_left_out(room):
    room.publish(item(*TIGERS), item("日銀が金利を据え置き", "日銀は金融政策決定会合で、政策金利の据え置きを決めた。"))
    assert room.texts() == {TIGERS}


def test_an_article_that_breaks_the_analyser_fails_alone(room, monkeypatch):
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda s, a, **k: 1 / 0 if a.title == GIANTS[0] else read(s, a, **k))
    room.publish(item(*TIGERS), item(*GIANTS), item(*HAWKS))
    assert room.texts() == {TIGERS, HAWKS}


def write_records(name, *records):
    lines = [{"id": id, "title": title, "body": body, "published": at.isoformat()} for id, (title, body), at in records]
    Path(name).write_text("\n".join(map(json.dumps, lines)))
    return name


def test_files_that_each_count_from_one_lose_nothing(room):
    room.ingestion.ingest(write_records("a", ("1", TIGERS, EVENING)), room.now)
    room.ingestion.ingest(write_records("b", ("1", GIANTS, EVENING), ("2", TIGERS, EVENING)), room.now)
    assert room.news.count() == 2
    assert room.texts("any server") == {TIGERS, GIANTS}


def test_importing_again_corrects_text_and_time(room):
    room.ingestion.ingest(write_records("a", ("1", TIGERS, EVENING - timedelta(days=30))), room.now)
    summary = room.ingestion.ingest(write_records("b", ("1", CORRECTED, EVENING)), room.now)
    assert (+summary.counts, room.texts(), room.only_story().article.published) == ({"edited": 1}, {CORRECTED}, EVENING)


@pytest.mark.parametrize("path", ["/feed", "/"])
def test_importing_the_operators_feed_does_not_store_it_twice(room, path):
    room.site["/"], room.site["/feed"] = '<html><a href="/feed">RSS</a>', rss(item(*TIGERS))
    room.feeds.set_operator_feeds([room.site.url(path)], room.now)
    room.poll()
    assert +room.ingestion.ingest(room.site.url(path), room.now).counts == {"known": 1}


def test_a_writer_that_is_overtaken_does_not_store_a_second_copy(room, monkeypatch):
    for name in "ab":
        Path(name).write_text(rss(item(*TIGERS, guid=name, link=A)), "utf-8")
    read = Reader.read

    def read_while_another_writes(self, article, **options):
        monkeypatch.setattr(Reader, "read", read)
        room.worker().ingest("b", room.now)
        return read(self, article, **options)

    monkeypatch.setattr(Reader, "read", read_while_another_writes)
    assert +room.ingestion.ingest("a", room.now).counts == {"known": 1}
    assert room.only_story().article.id == "b"


def test_a_due_feed_goes_to_one_worker_until_its_claim_lapses(room):
    room.feeds.add("1", room.site.url("/feed"), room.now)
    with ThreadPoolExecutor(4) as pool:
        assert sum(state is not None for state in pool.map(room.feeds.claim, [room.now] * 8)) == 1
    assert room.feeds.claim(room.now + timedelta(minutes=6))
