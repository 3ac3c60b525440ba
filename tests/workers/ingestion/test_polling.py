from datetime import timedelta
from itertools import pairwise

import pytest

from knowledge.feeds import limits
from knowledge.feeds.addresses import is_public
from knowledge.feeds.errors import FeedError
from tests.publisher import GIANTS, HAWKS, TIGERS, Page, item, redirect, rss

TROUBLES = {
    "timeout": Page(stalls=True),
    "redirects": redirect("/feed"),
    "forbidden": Page(status=403),
    "rate_limited": Page(status=429),
    "site_error": Page(status=500),
    "not_a_feed": Page("<html><body>メンテナンス中</body></html>"),
    "too_large": Page(b" " * (limits.BYTES + 1)),
}
TEASER = "阪神は九回に森下が適時打を放ち、3―2で中日を下した。"
FULL = TEASER + "先発の才木は7回2失点と粘り、救援陣も無失点でつないだ。" * 3 + "岩崎が今季2勝目を挙げた。"


def test_a_site_that_fails_in_every_way_loses_nothing_and_recovers(room):
    room.publish(item(*TIGERS))
    succeeded, room.ingestion = room.now, room.worker(seconds=1)
    for cause, page in TROUBLES.items():
        room.site["/feed"] = page
        room.poll()
        (state,) = room.feeds.states()
        assert (state.failure.cause, state.last_success, room.texts()) == (cause, succeeded, {TIGERS})
        assert room.now < state.next_try < room.now + timedelta(hours=3)
    room.publish(item(*GIANTS))
    (state,) = room.feeds.states()
    assert (state.last_error, state.last_success, room.texts()) == (None, room.now, {TIGERS, GIANTS})


def test_a_slow_feed_holds_up_no_other(room):
    def wait_for_the_other():
        while not room.news.count() and not room.site.closing.wait(0.01):
            pass

    room.site["/slow"], room.site["/feed"] = Page(rss(item(*GIANTS)), before=wait_for_the_other), rss(item(*TIGERS))
    room.feeds.add("1", room.site.url("/slow"), room.now - timedelta(minutes=1))
    room.feeds.add("1", room.site.url("/feed"), room.now)
    room.poll()
    assert room.texts("1") == {TIGERS, GIANTS}


def test_retry_after_is_obeyed(room):
    room.publish()
    room.site["/feed"] = Page(status=429, headers={"Retry-After": "18000"})
    room.poll()
    room.wait(hours=4.9)
    assert len(room.site.requests) == 2
    room.wait(hours=1.2)
    assert len(room.site.requests) == 3


@pytest.mark.parametrize("headers", [{"ETag": '"v1"', "Last-Modified": "Sat, 01 Aug 2026 12:00:00 GMT"}, {}])
def test_an_unchanged_feed_is_not_parsed(room, monkeypatch, headers):
    room.site["/feed"] = Page(rss(item(*TIGERS)), headers=headers)
    room.feeds.add("1", room.site.url("/feed"), room.now)
    room.poll()
    monkeypatch.delattr("feedparser.parse")
    room.poll()
    sent = room.site.requests[-1].headers
    assert [sent.get("If-None-Match"), sent.get("If-Modified-Since")] == [
        headers.get("ETag"),
        headers.get("Last-Modified"),
    ]
    assert room.feeds.states()[0].last_success == room.now


def test_the_store_does_not_grow_while_nothing_is_new(room, analysed):
    def contents():
        return {
            key: room.redis.dump(key)
            for key in room.redis.scan_iter()
            if key not in (b"gaiya:feeds", b"gaiya:feeds:due")
        }

    room.publish(item(*TIGERS), item(*GIANTS))
    before = contents()
    for number in range(3):
        room.publish(item(*GIANTS), f"<!-- built {number} -->", item(*TIGERS))
    assert (contents(), len(analysed)) == (before, 2)


def test_a_sites_page_is_followed_to_its_feed_once(room):
    room.site["/"], room.site["/feed"] = '<html><link type="application/atom+xml" href="/feed">', rss(item(*TIGERS))
    room.feeds.add("1", room.site.url("/"), room.now)
    room.poll()
    room.poll()
    assert (room.texts("1"), room.site.paths()) == ({TIGERS}, ["/", "/feed", "/feed"])


def test_a_preview_finds_the_feed_and_stores_nothing(room):
    room.site["/"], room.site["/feed"] = '<html><a href="feed">RSS</a>', rss(item(*TIGERS), item(*GIANTS))
    preview = room.ingestion.preview(room.site.url("/"), room.now)
    assert (preview.url, preview.title, preview.headlines) == (room.site.url("/feed"), "例", (TIGERS[0], GIANTS[0]))
    assert room.redis.keys("gaiya:[fn]e*") == []


def test_only_the_operators_feed_may_be_private_and_not_the_pages_that_it_names(room):
    room.ingestion = room.worker(allows=is_public)
    room.feeds.add("1", room.site.url("/theirs"), room.now)
    room.publish(teaser(room, "/1"))
    with pytest.raises(FeedError, match="public"):
        room.ingestion.preview(room.site.url("/feed"), room.now)
    assert room.feeds.states("1")[0].failure.cause == "private_address"
    assert (room.site.paths(), room.texts()) == (["/feed"], {(TIGERS[0], TEASER)})


def teaser(room, path, title=TIGERS[0], body=TEASER):
    article = f"<article><h1>{title}</h1><p>{FULL}</p><p>【関連記事】巨人が3連勝</p></article>"
    room.site[path] = f"<html><body><nav><a href='/'>ホーム</a></nav>{article}<footer>会社概要</footer></body></html>"
    return item(title, body, link=room.site.url(path), teaser=True)


@pytest.mark.parametrize("body", [TEASER + "先発の才木は…", ""])
def test_a_teaser_gets_its_pages_text_and_keeps_it_through_a_new_headline(room, body):
    room.publish(teaser(room, "/1", body=body))
    assert room.texts() == {(TIGERS[0], FULL)}
    room.site["/robots.txt"] = "User-agent: *\nDisallow: /"
    room.ingestion = room.worker()
    room.publish(teaser(room, "/1", "阪神がサヨナラ勝ちで連勝", body))
    assert room.texts() == {("阪神がサヨナラ勝ちで連勝", FULL)}


@pytest.mark.parametrize(
    ("pages", "fetched"),
    [
        ({"/robots.txt": "User-agent: gaiya\nDisallow: /1"}, []),
        ({"/robots.txt": Page(status=500)}, []),
        ({"/robots.txt": "User-agent: *\nDisallow: /members", "/1": redirect("/members")}, ["/1"]),
        ({"/1": Page(status=403)}, ["/1"]),
        (
            {"/1": f"<html><body><article><p>{'ここから先は会員登録が必要です。' * 20}</p></article></body></html>"},
            ["/1"],
        ),
    ],
)
def test_the_teaser_stays_when_its_page_is_barred_or_is_something_else(room, pages, fetched):
    entry = teaser(room, "/1")
    for path, page in pages.items():
        room.site[path] = page
    room.publish(entry)
    room.poll()
    assert room.texts() == {(TIGERS[0], TEASER)}
    assert room.site.paths() == ["/feed", "/robots.txt", *fetched, "/feed"]


def test_pages_keep_the_crawl_delay_and_those_left_over_come_next_time(room, monkeypatch):
    monkeypatch.setattr("workers.polling.PAGES_SECONDS", 0.5)
    room.site["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
    room.publish(*(teaser(room, f"/{n}", f"阪神が{n}連勝") for n in range(3)))
    assert room.feeds.states()[0].teasers
    for _ in range(20):
        room.poll()
    times = [request.at for request in room.site.requests if request.path[1].isdigit()]
    assert min(b - a for a, b in pairwise(times)) > 0.15
    assert {body for _, body in room.texts()} == {FULL}


def test_a_host_that_asks_for_a_pause_gets_one(room):
    entries = teaser(room, "/1"), teaser(room, "/2", *HAWKS)
    room.site["/1"] = Page(status=429, headers={"Retry-After": "600"})
    room.publish(*entries)
    assert (room.site.paths(), len(room.feeds.states()[0].teasers)) == (["/feed", "/robots.txt", "/1"], 2)


def test_an_imported_address_fetches_pages_and_a_file_does_not(room, tmp_path):
    room.site["/feed"] = rss(teaser(room, "/1"))
    (tmp_path / "feed").write_text(rss(teaser(room, "/2", *HAWKS)), "utf-8")
    for source in ("feed", room.site.url("/feed")):
        room.ingestion.ingest(source, room.now)
    assert (room.texts(), room.site.paths()) == ({HAWKS, (TIGERS[0], FULL)}, ["/feed", "/robots.txt", "/1"])
