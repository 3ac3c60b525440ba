import pytest

from knowledge.domain.pack import load_pack
from knowledge.errors import GaiyaError
from knowledge.feeds import limits
from knowledge.feeds.errors import FeedError
from knowledge.index import NewsIndex
from tests.publisher import GIANTS, HAWKS, NOW, TIGERS, Page, item, rss
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Utterance

FORGED = TIGERS[0], TIGERS[1].replace("森下", "中野")


@pytest.fixture
def url(room):
    room.site["/theirs"] = rss(item(*GIANTS))
    return room.site.url("/theirs")


def test_a_feed_that_two_servers_add_is_fetched_once_and_seen_by_them_alone(room, url):
    added = [room.feeds.add(server, typed, room.now) for server, typed in (("1", url), ("2", f"<{url}>"), ("2", url))]
    room.publish(item(*TIGERS))
    assert (added, room.site.paths().count("/theirs")) == ([True, True, False], 1)
    assert room.texts("1") == room.texts("2") == {TIGERS, GIANTS}
    assert room.texts("3") == room.texts(None) == {TIGERS}
    assert [[state.url for state in room.feeds.states(server)] for server in "13"] == [[url], []]


@pytest.mark.parametrize("forger_first", [True, False])
def test_one_servers_feed_cannot_edit_or_displace_anothers_news(room, url, forger_first):
    address = {"guid": "1", "link": "https://news.example/1"}
    room.site["/theirs"] = rss(item(*FORGED, **address))
    steps = [lambda: room.publish(item(*TIGERS, **address)), lambda: room.feeds.add("1", url, room.now)]
    for step in reversed(steps) if forger_first else steps:
        step()
        room.poll()
    assert (room.texts("1"), room.texts("2")) == ({TIGERS, FORGED}, {TIGERS})


def test_one_servers_feed_changes_no_answer_for_another(room, url):
    pack = load_pack("npb")
    index = NewsIndex(pack)
    dialogue = Dialogue(pack, index)

    def answers(server):
        room.news.sync(index)
        asked = (
            Utterance("1", "fan", text, NOW) for text in ("今日の阪神どうだった？", "森下は打った？", "中野は打った？")
        )
        return [dialogue.respond(utterance, [], feeds=room.feeds.visible(server)) for utterance in asked]

    room.publish(item(*TIGERS, guid="1"))
    before = answers("2")
    room.site["/theirs"] = rss(
        item(*FORGED, guid="1"), item("巨人・森下が移籍後初安打", "巨人・森下翔太外野手が安打を放った。")
    )
    room.feeds.add("1", url, room.now)
    room.poll()
    assert answers("2") == before != answers("1")
    room.feeds.remove("1", url)
    assert answers("1") == before


def test_a_servers_feed_that_floods_the_store_waits_for_the_next_day(room, url, monkeypatch):
    monkeypatch.setattr(limits, "ARTICLES_PER_DAY", 1)
    room.site["/theirs"] = rss(item(*GIANTS), item(*HAWKS))
    room.feeds.add("1", url, room.now)
    room.publish(item(*GIANTS), item(*HAWKS))
    room.site["/theirs"] = rss(item(*TIGERS))
    room.poll()
    assert [state.failure and state.failure.cause for state in room.feeds.states()] == [None, "flood"]
    assert TIGERS not in room.texts("1")
    room.wait(hours=2)
    assert TIGERS in room.texts("1")


def test_removing_a_feed_hides_its_news_at_once_and_the_last_removal_leaves_nothing(room, url):
    for server in "12":
        room.feeds.add(server, url, room.now)
    room.poll()
    assert [room.feeds.remove("1", url), room.feeds.remove("1", url)] == [True, False]
    room.poll()
    assert (room.texts("1"), room.texts("2")) == (set(), {GIANTS})
    room.feeds.remove_server("2")
    assert room.feeds.any_due(room.now)
    room.poll()
    assert not room.feeds.any_due(room.now)
    assert set(room.redis.keys()) <= {b"gaiya:format", b"gaiya:news:log"}


def test_a_feed_that_is_added_again_brings_its_news_again(room, url):
    for _ in range(2):
        room.feeds.add("1", url, room.now)
        room.poll()
        assert room.texts("1") == {GIANTS}
        room.feeds.remove("1", url)
        room.poll()


def test_a_feed_removed_while_it_is_being_fetched_stays_removed(room, url):
    room.site["/theirs"] = Page(rss(item(*GIANTS)), before=lambda: room.feeds.remove("1", url))
    room.feeds.add("1", url, room.now)
    room.poll()
    assert (room.redis.keys("gaiya:feeds*"), room.news.count()) == ([], 0)


def test_a_server_cannot_remove_the_operators_feed(room):
    room.feeds.add("1", room.site.url("/feed"), room.now)
    room.publish(item(*TIGERS))
    room.feeds.remove_server("1")
    room.poll()
    assert room.texts("1") == {TIGERS}


def test_the_operators_news_outlives_a_start_with_no_feeds(room):
    room.publish(item(*TIGERS))
    room.feeds.set_operator_feeds([], room.now)
    room.wait(days=29)
    assert room.texts() == set()
    room.publish()
    room.wait(days=29)
    assert room.texts() == {TIGERS}
    room.feeds.set_operator_feeds([], room.now)
    room.wait(days=31)
    assert room.news.count() == 0


def test_a_bad_setting_changes_no_feed(room):
    room.publish()
    with pytest.raises(GaiyaError, match="GAIYA_FEEDS"):
        room.feeds.set_operator_feeds(["./feed.xml"], room.now)
    assert len(room.feeds.states()) == 1


def test_one_feed_too_many_is_refused_in_either_language(room, url):
    for number in range(limits.FEEDS_PER_SERVER):
        room.feeds.add("1", f"{url}{number}", room.now)
    with pytest.raises(FeedError, match="20 feeds at most") as caught:
        room.feeds.add("1", url, room.now)
    assert "20件まで" in caught.value.failure.words("ja")
    assert room.feeds.add("2", url, room.now)
